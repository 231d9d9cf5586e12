"""Judge a solver by its answers, and find the smallest maze that shows a mistake."""
