// The golfed closure, spelled out. A test holds the two to the same moves.

// readable-begin
fn retrieve(rows: usize, cols: usize, requests: Vec<u16>, slide: &mut dyn FnMut(usize, usize)) {
    // A pallet is known by its first cell. No pallet starts on the door, so 0 means empty.
    let mut store: Vec<u16> = (0..u16::MAX).collect();
    for due in requests {
        let mut hole = 0;
        while store[0] != due {
            let next = if cols == 1 || hole < cols - 1 {
                hole + 1 // along the door's row, or the only column
            } else if hole < cols || (hole % cols == cols - 1 && store[hole..].contains(&due)) {
                hole + cols // along the far column, to the pallet's row but at least to row 1
            } else if hole % cols > 0 {
                hole - 1 // back along that row
            } else {
                hole - cols // home along the door's column
            };
            if store[next] != 0 {
                slide(next, hole);
            }
            store[hole] = store[next];
            store[next] = 0;
            // One row or column has no ring, so at its end start from the door again.
            hole = if (rows == 1 || cols == 1) && next == rows * cols - 1 { 0 } else { next };
        }
    }
}
// readable-end
