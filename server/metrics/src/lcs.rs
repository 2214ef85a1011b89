//! Longest common subsequences, 64 cells of the table at a time (Crochemore, Iliopoulos, Pinzon and Reid 2001).

/// Buffers that are kept between calls. Tokens are numbers below `vocabulary`.
#[derive(Default)]
pub(crate) struct Lcs {
    /// For each token, its positions in the reference's current block of 64.
    positions: Vec<u64>,
    carries: Vec<bool>,
    table: Vec<u64>,
}

impl Lcs {
    pub fn fit(&mut self, vocabulary: usize) {
        self.positions.resize(vocabulary, 0);
    }

    pub fn length(&mut self, reference: &[u32], candidate: &[u32]) -> usize {
        self.sweep(reference, candidate, false)
    }

    /// Marks the reference's positions on the one subsequence that rouge-score would trace.
    pub fn mark(&mut self, reference: &[u32], candidate: &[u32], marks: &mut [bool]) {
        let mut left = self.sweep(reference, candidate, true);
        let (mut i, mut j) = (reference.len(), candidate.len());
        while left > 0 {
            let position = i - 1;
            if reference[position] == candidate[j - 1] {
                marks[position] = true;
                (i, j, left) = (i - 1, j - 1, left - 1);
            } else if self.table[position / 64 * candidate.len() + j - 1] >> (position % 64) & 1 == 0 {
                j -= 1;
            } else {
                i -= 1;
            }
        }
    }

    /// In a column, a zero bit is a reference token that lengthens the subsequence.
    fn sweep(&mut self, reference: &[u32], candidate: &[u32], keep_table: bool) -> usize {
        self.table.clear();
        self.carries.clear();
        self.carries.resize(candidate.len(), false);
        let mut length = 0;
        for block in reference.chunks(64) {
            block.iter().enumerate().for_each(|(bit, &token)| self.positions[token as usize] |= 1 << bit);
            let mut column = u64::MAX;
            for (&token, carry) in candidate.iter().zip(&mut self.carries) {
                let matches = self.positions[token as usize];
                let sum;
                (sum, *carry) = column.carrying_add(column & matches, *carry);
                column = sum | (column & !matches);
                if keep_table {
                    self.table.push(column);
                }
            }
            length += column.count_zeros() as usize;
            block.iter().for_each(|&token| self.positions[token as usize] = 0);
        }
        length
    }
}
