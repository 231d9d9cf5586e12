"""Watch an unmodified function from outside, and work out what its search did."""
