"""The colours of the player and of every figure. The hues are Okabe and Ito's colour-blind set."""

PALETTE = {
    "open": "#fdfcf9",
    "wall": "#39445a",
    "waiting": "#fbe3a1",
    "visited": "#c3e3f7",
    "dead_end": "#dcdde2",
    "path": "#a5e2cd",
    "ring": "#77829a",
    "waiting_mark": "#a86d00",
    "visited_mark": "#0072b2",
    "dead_end_mark": "#6b7180",
    "path_mark": "#00805d",
    "current": "#d55e00",
    "seam": "#8a93a655",
    "ink": "#1c2333",
}
# A cell's state is an index into this.
FILLS = "open", "wall", "waiting", "visited", "dead_end", "path", "ring"
