"""Right solvers, written the many ways that students write them. Each notes its own visits."""

import heapq
import queue
from collections import defaultdict, deque, namedtuple
from dataclasses import dataclass

import numpy as np
from helpers import note

import mazelab
from mazelab.maze import reach


def is_open(grid, cell):
    r, c = cell
    return 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == 0


def neighbours(grid, cell, moves):
    for dr, dc in moves:
        there = (cell[0] + dr, cell[1] + dc)
        if is_open(grid, there):
            yield there


def rebuild(parents, cell):
    return [] if cell is None else rebuild(parents, parents[cell]) + [cell]


def cell_and_path(grid, start, goal, moves):
    todo = deque([(start, [start])] if is_open(grid, start) else [])
    seen = {start}
    while todo:
        here, route = todo.popleft()
        note(here)
        if here == goal:
            return route
        for there in neighbours(grid, here, moves):
            if there not in seen:
                seen.add(there)
                todo.append((there, route + [there]))
    return None


def queue_of_paths(maze, a, b, steps):
    if not is_open(maze, a):
        return []
    q = [[a]]
    been = [a]
    while len(q) > 0:
        p = q.pop(0)
        note(p[-1])
        if p[-1] == b:
            return p
        for n in neighbours(maze, p[-1], steps):
            if n not in been:
                been.append(n)
                longer = list(p)
                longer.append(n)
                q.append(longer)
    return []


def row_col_distance(grid, start, goal, moves):
    if not is_open(grid, start):
        return None
    seen = [[False] * len(grid[0]) for _ in grid]
    prev = {start: None}
    q = queue.Queue()
    q.put((start[0], start[1], 0))
    seen[start[0]][start[1]] = True
    while not q.empty():
        x, y, d = q.get()
        note((x, y))
        if (x, y) == goal:
            return rebuild(prev, goal)
        for dx, dy in moves:
            if is_open(grid, (x + dx, y + dy)) and not seen[x + dx][y + dy]:
                seen[x + dx][y + dy] = True
                prev[(x + dx, y + dy)] = (x, y)
                q.put((x + dx, y + dy, d + 1))
    return None


def distance_row_col(grid, start, goal, moves):
    if not is_open(grid, start):
        return None
    best = defaultdict(lambda: float("inf"), {start: 0})
    prev = {start: None}
    heap = [(0, *start)]
    while heap:
        d, r, c = heapq.heappop(heap)
        note((r, c))
        if (r, c) == goal:
            return rebuild(prev, goal)
        for cell in neighbours(grid, (r, c), moves):
            if d + 1 < best[cell]:
                best[cell], prev[cell] = d + 1, (r, c)
                heapq.heappush(heap, (d + 1, cell[0], cell[1]))
    return None


def priority_queue_object(grid, start, goal, moves):
    done = {}
    fringe = queue.PriorityQueue()
    if is_open(grid, start):
        fringe.put((0, start, None))
    while fringe.qsize():
        cost, cell, parent = fringe.get()
        if cell in done:
            continue
        done[cell] = parent
        note(cell)
        if cell == goal:
            return rebuild(done, goal)
        for there in neighbours(grid, cell, moves):
            if there not in done:
                fringe.put((cost + 1, there, cell))
    return None


def open_set(grid, start, goal, moves):
    waiting = {start} if is_open(grid, start) else set()
    cost, parent = {start: 0}, {start: None}
    while waiting:
        current = min(waiting, key=lambda cell: cost[cell])
        waiting.remove(current)
        note(current)
        if current == goal:
            return rebuild(parent, goal)
        for there in neighbours(grid, current, moves):
            if there not in cost:
                cost[there], parent[there] = cost[current] + 1, current
                waiting.add(there)
    return None


def layers(grid, start, goal, moves):
    layer = [start] if is_open(grid, start) else []
    parent = {start: None}
    while layer:
        following = []
        for cell in layer:
            note(cell)
            if cell == goal:
                return rebuild(parent, goal)
            for there in neighbours(grid, cell, moves):
                if there not in parent:
                    parent[there] = cell
                    following.append(there)
        layer = following
    return None


def head_index(grid, start, goal, moves):
    cells, before, head = [start] if is_open(grid, start) else [], [-1], 0
    seen = np.zeros((len(grid), len(grid[0])), bool)
    seen[start] = True
    while head < len(cells):
        r, c = cells[head]
        note((r, c))
        if (r, c) == goal:
            path = []
            while head >= 0:
                path.insert(0, cells[head])
                head = before[head]
            return np.array(path)
        for there in neighbours(grid, (r, c), moves):
            if not seen[there]:
                seen[there] = True
                cells.append(there)
                before.append(head)
        head += 1
    return None


@dataclass
class Node:
    state: tuple
    parent: object


class Frontier:
    def __init__(self):
        self.items = []

    def add(self, node):
        self.items.append(node)

    def remove(self):
        node = self.items[0]
        self.items = self.items[1:]
        return node


def node_objects(grid, start, goal, moves):
    frontier, explored = Frontier(), {start}
    if is_open(grid, start):
        frontier.add(Node(start, None))
    while frontier.items:
        node = frontier.remove()
        note(node.state)
        if node.state == goal:
            cells = []
            while node:
                cells.append(node.state)
                node = node.parent
            return reversed(cells)
        for state in neighbours(grid, node.state, moves):
            if state not in explored:
                explored.add(state)
                frontier.add(Node(state, node))
    return None


def own_padding(grid, start, goal, moves):
    big = [[1] * (len(grid[0]) + 2) for _ in range(len(grid) + 2)]
    for i, row in enumerate(grid):
        for j, value in enumerate(row):
            big[i + 1][j + 1] = value
    first = (start[0] + 1, start[1] + 1)
    if big[first[0]][first[1]]:
        return None
    q, parent = deque([first]), {first: None}
    while q:
        i, j = q.popleft()
        note((i - 1, j - 1))
        if (i - 1, j - 1) == goal:
            return [(r - 1, c - 1) for r, c in rebuild(parent, (i, j))]
        for di, dj in moves:
            if big[i + di][j + dj] == 0 and (i + di, j + dj) not in parent:
                parent[i + di, j + dj] = (i, j)
                q.append((i + di, j + dj))
    return None


def relaxation(grid, start, goal, moves):
    routes = {start: [start]} if is_open(grid, start) else {}
    while goal not in routes:
        size = len(routes)
        for cell in list(routes):
            note(cell)
            for there in neighbours(grid, cell, moves):
                if there not in routes:
                    routes[there] = routes[cell] + [there]
        if len(routes) == size:
            return None
    return routes[goal]


def check_on_entry(grid, start, goal, moves):
    seen = set()

    def go(cell):
        if not is_open(grid, cell) or cell in seen:
            return None
        note(cell)
        seen.add(cell)
        if cell == goal:
            return [cell]
        for dr, dc in moves:
            rest = go((cell[0] + dr, cell[1] + dc))
            if rest:
                return [cell] + rest
        return None

    return go(start)


def walk(grid, r, c, goal, moves, trail):
    note((r, c))
    grid[r][c] = "x"
    trail.append([r, c])
    if (r, c) == goal or any(
        walk(grid, *there, goal, moves, trail) for there in neighbours(grid, (r, c), moves)
    ):
        return True
    del trail[-1]
    return False


def separate_helper(grid, start, goal, moves):
    trail = []
    return trail if is_open(grid, start) and walk(grid, *start, goal, moves, trail) else None


def calls_itself(grid, start, goal, moves, seen=None):
    seen = set() if seen is None else seen
    if not is_open(grid, start):
        return None
    note(start)
    if start == goal:
        return [goal]
    seen.add(start)
    for there in neighbours(grid, start, moves):
        if there not in seen and (rest := calls_itself(grid, there, goal, moves, seen)):
            return [start, *rest]
    return None


def stack_is_the_path(grid, start, goal, moves):
    path = [(start, 0)] if is_open(grid, start) else []
    while path:
        (r, c), tried = path[-1]
        if not tried:
            note((r, c))
        grid[r][c] = 2
        if (r, c) == goal:
            return [cell for cell, _ in path]
        if tried == len(moves):
            path.pop()
            continue
        path[-1] = ((r, c), tried + 1)
        there = (r + moves[tried][0], c + moves[tried][1])
        if is_open(grid, there):
            path.append((there, 0))
    return None


Point = namedtuple("Point", "y x")


def named_points(grid, start, goal, moves):
    pile, came = [Point(*start)] if is_open(grid, start) else [], {start: None}
    while pile:
        p = pile.pop()
        note(p)
        if p == goal:
            return rebuild(came, p)
        fresh = [Point(*n) for n in neighbours(grid, p, moves[::-1]) if n not in came]
        came.update(dict.fromkeys(fresh, p))
        pile.extend(fresh)
    return None


def x_then_y(grid, start, goal, moves):
    stack = [start[::-1]] if is_open(grid, start) else []
    push, pop = stack.append, stack.pop
    came = {start: None}
    while stack:
        x, y = pop()
        note((y, x))
        if (y, x) == goal:
            return rebuild(came, goal)
        for row, col in neighbours(grid, (y, x), moves):
            if (row, col) not in came:
                came[row, col] = y, x
                push((col, row))
    return None


def peeking(grid, start, goal, moves):
    work, path = [start] if is_open(grid, start) else [], []
    while work:
        row, col = cell = work[-1]
        if grid[row][col] == 2:
            if work.pop() == path[-1]:
                path.pop()
            continue
        grid[row][col] = 2
        note(cell)
        path.append(cell)
        if cell == goal:
            return path
        work.extend(neighbours(grid, cell, moves))
    return None


def flat_indexes(grid, start, goal, moves):
    width = len(grid[0])
    todo, came = deque([start[0] * width + start[1]] if is_open(grid, start) else []), {start: None}
    while todo:
        cell = divmod(todo.popleft(), width)
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        for row, col in neighbours(grid, cell, moves):
            if (row, col) not in came:
                came[row, col] = cell
                todo.append(row * width + col)
    return None


def fixed_array(grid, start, goal, moves):
    slots, came = [start] * (len(grid) * len(grid[0])), {start: None}
    front, rear = 0, int(is_open(grid, start))
    while front < rear:
        cell = slots[front]
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        for there in neighbours(grid, cell, moves):
            if there not in came:
                came[there] = cell
                slots[rear] = there
                rear += 1
        front += 1
    return None


def unmarking(grid, start, goal, moves):
    return next(generator_of_paths(grid, start, goal, moves), None)


def generator_of_paths(grid, start, goal, moves):
    def extend(path):
        note(path[-1])
        if path[-1] == goal:
            yield path
            return
        for there in neighbours(grid, path[-1], moves):
            if there not in path:
                yield from extend(path + [there])

    if is_open(grid, start):
        yield from extend([start])


@mazelab.padded
def list_of_paths(grid, start, goal, moves):
    paths, path, used, ring = [], [], set(), reach(moves)

    def go(r, c):
        if grid[r][c] or (r, c) in used:
            return
        note((r - ring, c - ring))
        used.add((r, c))
        path.append((r, c))
        if (r, c) == goal:
            paths.append(path[:])
        else:
            for dr, dc in reversed(moves):
                go(r + dr, c + dc)
        path.pop()
        used.remove((r, c))

    go(*start)
    return paths


def joined_lists(grid, start, goal, moves):
    queue, came = [start] if is_open(grid, start) else [], {start: None}
    while queue:
        cell = queue[0]
        queue = queue[1:]
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        for n in neighbours(grid, cell, moves):
            if n not in came:
                came[n] = cell
                queue = queue + [n]
    return None


def new_at_the_front(grid, start, goal, moves):
    todo, came = [(start, None)] if is_open(grid, start) else [], {}
    while todo:
        cell, before = todo.pop(0)
        if cell in came:
            continue
        came[cell] = before
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        new = [(n, cell) for n in neighbours(grid, cell, moves) if n not in came]
        todo = new + todo
    return None


def layers_as_sets(grid, start, goal, moves):
    layer, came = {start} if is_open(grid, start) else set(), {start: None}
    while layer:
        reached = set()
        for cell in layer:
            note(cell)
            if cell == goal:
                return rebuild(came, goal)
            for there in neighbours(grid, cell, moves):
                if there not in came:
                    came[there] = cell
                    reached.add(there)
        layer = reached
    return None


def row_and_column_queues(grid, start, goal, moves):
    if not is_open(grid, start):
        return None
    rows, cols, came = deque([start[0]]), deque([start[1]]), {start: None}
    while rows:
        r = rows.popleft()
        c = cols.popleft()
        note((r, c))
        if (r, c) == goal:
            return rebuild(came, goal)
        for row, col in neighbours(grid, (r, c), moves):
            if (row, col) not in came:
                came[row, col] = r, c
                rows.append(row)
                cols.append(col)
    return None


def heap_beside_a_set(grid, start, goal, moves):
    if not is_open(grid, start):
        return None
    members, heap, came = {start}, [(0, start)], {start: None}
    while heap:
        cost, cell = heapq.heappop(heap)
        members.remove(cell)
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        for there in neighbours(grid, cell, moves):
            if there not in members and there not in came:
                came[there] = cell
                heapq.heappush(heap, (cost + 1, there))
                members.add(there)
    return None


def a_star_on_a_set(grid, start, goal, moves):
    waiting, cost, came = {start} if is_open(grid, start) else set(), {start: 0}, {start: None}
    longest = reach(moves)

    def estimate(cell):
        return cost[cell] + max(abs(cell[0] - goal[0]), abs(cell[1] - goal[1])) / longest

    while waiting:
        cell = min(waiting, key=estimate)
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        waiting.remove(cell)
        for there in neighbours(grid, cell, moves):
            if cost[cell] + 1 < cost.get(there, 10**9):
                cost[there], came[there] = cost[cell] + 1, cell
                waiting.add(there)
    return None


def deepening(grid, start, goal, moves):
    def go(path, left):
        note(path[-1])
        if path[-1] == goal:
            return path
        if left == 0:
            return None
        for there in neighbours(grid, path[-1], moves):
            if there not in path and (found := go([*path, there], left - 1)):
                return found
        return None

    for limit in range(len(grid) * len(grid[0]) if is_open(grid, start) else 0):
        if found := go([start], limit):
            return found
    return None


def grid_y_x(grid, start, goal, moves):
    path = []

    def go(x, y):
        if not (0 <= y < len(grid) and 0 <= x < len(grid[0])) or grid[y][x] != 0:
            return False
        note((y, x))
        grid[y][x] = 2
        path.append((y, x))
        if (y, x) == goal or any(go(x + dx, y + dy) for dy, dx in moves):
            return True
        path.pop()
        return False

    return path if go(start[1], start[0]) else None


def global_path(grid, start, goal, moves):
    global path
    path = [start] if is_open(grid, start) else []
    return path if path and extend_global_path(grid, goal, moves) else None


def extend_global_path(grid, goal, moves):
    r, c = path[-1]
    note((r, c))
    grid[r][c] = 2
    if (r, c) == goal:
        return True
    for there in neighbours(grid, (r, c), moves):
        path.append(there)
        if extend_global_path(grid, goal, moves):
            return True
        path.pop()
    return False


def next_direction_in_place(grid, start, goal, moves):
    stack = [[*start, -1]] if is_open(grid, start) else []
    while stack:
        i, j, di = stack[-1]
        if di == -1:
            note((i, j))
            grid[i][j] = 2
        if (i, j) == goal:
            return [(i, j) for i, j, _ in stack]
        while di < len(moves) - 1:
            di += 1
            if is_open(grid, (i + moves[di][0], j + moves[di][1])):
                stack[-1][2] = di
                stack.append([i + moves[di][0], j + moves[di][1], -1])
                break
        else:
            stack.pop()
    return None


def crumbs_behind(grid, start, goal, moves):
    if not is_open(grid, start):
        return None
    crumbs, here = [], start
    note(here)
    while here != goal:
        grid[here[0]][here[1]] = 2
        if free := list(neighbours(grid, here, moves)):
            crumbs.append(here)
            here = free[0]
            note(here)
        elif crumbs:
            here = crumbs.pop()
        else:
            return None
    return [*crumbs, goal]


def least_in_a_dict(grid, start, goal, moves):
    cost, came = {start: 0} if is_open(grid, start) else {}, {start: None}
    while cost:
        cell = min(cost, key=cost.get)
        note(cell)
        if cell == goal:
            return rebuild(came, goal)
        for there in neighbours(grid, cell, moves):
            if there not in came:
                cost[there], came[there] = cost[cell] + 1, cell
        del cost[cell]
    return None


def from_both_ends(grid, start, goal, moves):
    if not (is_open(grid, start) and is_open(grid, goal)):
        return None
    ahead, back = {start: None}, {goal: None}
    forwards, backwards = deque([start]), deque([goal])

    def grow(queue, own, other):
        cell = queue.popleft()
        note(cell)
        if cell in other:
            return cell
        for there in neighbours(grid, cell, moves):
            if there not in own:
                own[there] = cell
                queue.append(there)
        return None

    while forwards and backwards:
        if met := grow(forwards, ahead, back) or grow(backwards, back, ahead):
            return rebuild(ahead, met) + rebuild(back, met)[-2::-1]
    return None


def both_ends_in_one_loop(grid, start, goal, moves):
    if not (is_open(grid, start) and is_open(grid, goal)):
        return None
    ahead, back = {start: None}, {goal: None}
    forwards, backwards = deque([start]), deque([goal])
    while forwards and backwards:
        for side, own in (forwards, ahead), (backwards, back):
            cell = side.popleft()
            note(cell)
            if cell in ahead and cell in back:
                return rebuild(ahead, cell) + rebuild(back, cell)[-2::-1]
            for there in neighbours(grid, cell, moves):
                if there not in own:
                    own[there] = cell
                    side.append(there)
    return None


# Each solver, with the kind of panel that the player should give it, or ... if it has no story.
SHORTEST = {
    cell_and_path: "queue",
    queue_of_paths: "queue",
    row_col_distance: "queue",
    distance_row_col: "priority queue",
    priority_queue_object: "priority queue",
    open_set: "set",
    layers: "list",
    head_index: "queue",
    node_objects: "queue",
    own_padding: "queue",
    flat_indexes: "queue",
    fixed_array: "queue",
    joined_lists: "queue",
    layers_as_sets: "set",
    row_and_column_queues: "queue",
    heap_beside_a_set: "priority queue",
    a_star_on_a_set: "set",
    least_in_a_dict: None,
    relaxation: ...,
    deepening: ...,
}
ANY_PATH = {
    check_on_entry: "call stack",
    separate_helper: "call stack",
    calls_itself: "call stack",
    stack_is_the_path: "stack",
    named_points: "stack",
    x_then_y: "stack",
    peeking: "stack",
    unmarking: "call stack",
    new_at_the_front: "stack",
    grid_y_x: "call stack",
    global_path: "stack",
    next_direction_in_place: "stack",
    crumbs_behind: "stack",
    from_both_ends: "queue",
    both_ends_in_one_loop: "queue",
}
ALL_PATHS = {generator_of_paths: "call stack", list_of_paths: "call stack"}

# Their visits cannot be told on every maze. Most need a few moves to show what they are.
SOMETIMES_UNTOLD = {relaxation, deepening, least_in_a_dict, crumbs_behind}
