"""Shoots one colour of the chessboard first, and the neighbours of each hit."""

for _ in range(int(input())):
    rows, cols = map(int, input().split())
    afloat = sum(map(int, input().split()))
    unknown = {(row, col) for row in range(rows) for col in range(cols)}
    targets = sorted(unknown, key=lambda cell: (sum(cell) % 2, cell))
    while afloat:
        row, col = targets.pop()
        if (row, col) not in unknown:
            continue
        unknown.remove((row, col))
        print(row, col, flush=True)
        reply = input()
        if reply == "TOCADO":
            targets += [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        afloat -= reply == "HUNDIDO"
    print("FIN", flush=True)
