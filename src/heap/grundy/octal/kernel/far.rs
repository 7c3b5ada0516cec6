//! Marks the options of far lags for a whole batch of heaps, from bitmaps of the earlier heaps.
//!
//! A rank has a *low* part, its last three bits, and a *high* part. There is a bitmap for each low part and
//! each high part, and the heaps of one rank are the intersection of two of those. So eleven loads serve 24
//! ranks, each with one instruction on AVX-512. This is a product of matrices, and is arranged as fast ones are:
//! the sums stay in registers, and one factor is first copied into an aligned *panel*.

use super::Backend;
use super::matrix::Line;
use crate::base::simd::lanes::{Lanes, Routine};

/// The ranks that share a high part.
pub const LOWS: usize = 8;
/// The lags of a panel, which so fills about half of a first-level cache.
const PANEL: usize = 40;

/// A lag whose distance is a whole number of bytes of a bitmap.
#[derive(Clone, Copy, Debug)]
pub struct FarLag {
    /// That number.
    pub back: u32,
    /// The two parts of its xor.
    pub low: u16,
    /// See `low`.
    pub high: u16,
}

/// The bitmaps of the parts of ranks.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// All of them.
    pub bytes: &'a [u8],
    /// For each low part, the byte at which the batch starts in its bitmap.
    pub lows: [u32; LOWS],
    /// The same for each high part that a lag may ask for.
    pub highs: &'a [u32],
}

/// Scratch space.
#[derive(Clone)]
pub struct Panel {
    lows: [[Line; LOWS]; PANEL],
    /// Of the tile at hand, where it takes several passes.
    highs: [[Line; 2]; PANEL],
}

impl Default for Panel {
    fn default() -> Self {
        Self { lows: [Default::default(); PANEL], highs: [Default::default(); PANEL] }
    }
}

struct Product<'a> {
    parts: Parts<'a>,
    lags: &'a [FarLag],
    rows: &'a mut [[Line; LOWS]],
    panel: &'a mut Panel,
}

impl Backend {
    /// Sets a heap's bit in the row of each rank that a lag gives it.
    pub fn mark_far(self, parts: Parts, lags: &[FarLag], rows: &mut [Line], panel: &mut Panel) {
        self.run(Product { parts, lags, rows: rows.as_chunks_mut().0, panel });
    }
}

impl Routine for Product<'_> {
    type Output = ();

    fn run<Short: Lanes, Long: Lanes>(self) {
        let Self { parts, lags, rows, panel: Panel { lows, highs } } = self;
        for lags in lags.chunks(PANEL) {
            Long::enter(|| pack::<Long>(parts, lags, lows));
            let most = if Long::IS_ONE_REGISTER { 3 } else { 2 };
            for (first, rows) in (0..).step_by(most).zip(rows.chunks_mut(most)) {
                let tile = Tile { parts, lags, lows, highs, first };
                match (Long::IS_ONE_REGISTER, rows.len()) {
                    (true, 3) => Long::enter(|| tile.add::<Long, 8, 3>(rows)),
                    (true, 2) => Long::enter(|| tile.add::<Long, 8, 2>(rows)),
                    (true, _) => Long::enter(|| tile.add::<Long, 8, 1>(rows)),
                    (false, 2) => Short::enter(|| tile.add::<Short, 4, 2>(rows)),
                    (false, _) => Short::enter(|| tile.add::<Short, 8, 1>(rows)),
                }
            }
        }
    }
}

/// Copies for each lag the bitmap that gives each low part of an option.
#[inline(always)]
fn pack<V: Lanes>(parts: Parts, lags: &[FarLag], panel: &mut [[Line; LOWS]; PANEL]) {
    for (lag, lines) in lags.iter().zip(panel) {
        for (low, Line(line)) in lines.iter_mut().enumerate() {
            let start = parts.lows[(low ^ usize::from(lag.low)) % LOWS] - lag.back;
            V::load(&parts.bytes[start as usize..]).store(bytemuck::bytes_of_mut(line));
        }
    }
}

/// The ranks with a few high parts, from the `first` on.
struct Tile<'a> {
    parts: Parts<'a>,
    lags: &'a [FarLag],
    lows: &'a [[Line; LOWS]; PANEL],
    highs: &'a mut [[Line; 2]; PANEL],
    first: usize,
}

impl Tile<'_> {
    /// The registers hold a vector of heaps for `L` low parts and `H` high ones.
    #[inline(always)]
    fn add<V: Lanes, const L: usize, const H: usize>(mut self, rows: &mut [[Line; LOWS]]) {
        self.add_piece::<V, L, H, true>(0, rows);
        for piece in 1..size_of::<Line>() / V::COUNT * (LOWS / L) {
            self.add_piece::<V, L, H, false>(piece, rows);
        }
    }

    /// Finding the line of a high part costs as much as using it. So the `FIRST` piece copies it for any others.
    #[inline(always)]
    fn add_piece<V: Lanes, const L: usize, const H: usize, const FIRST: bool>(
        &mut self,
        piece: usize,
        rows: &mut [[Line; LOWS]],
    ) {
        let Self { parts, lags, lows, first, .. } = *self;
        let rows = &mut rows[..H];
        let (byte, low) = (piece / (LOWS / L) * V::COUNT, piece % (LOWS / L) * L);
        let mut sums = [[V::splat(0); L]; H];
        for (h, l) in (0..H * L).map(|place| (place / L, place % L)) {
            sums[h][l] = V::load(&bytemuck::bytes_of(&rows[h][low + l].0)[byte..]);
        }
        for ((lag, lines), copies) in lags.iter().zip(lows).zip(&mut *self.highs) {
            let mut highs = [V::splat(0); H];
            for (h, high) in highs.iter_mut().enumerate() {
                let line = if FIRST {
                    let start = parts.highs[(first + h) ^ usize::from(lag.high)] - lag.back;
                    &parts.bytes[start as usize..start as usize + size_of::<Line>()]
                } else {
                    bytemuck::bytes_of(&copies[h].0)
                };
                *high = V::load(&line[byte..]);
                if FIRST && !V::IS_ONE_REGISTER {
                    copies[h].0 = bytemuck::pod_read_unaligned(line);
                }
            }
            for l in 0..L {
                let lows = V::load(&bytemuck::bytes_of(&lines[low + l].0)[byte..]);
                for h in 0..H {
                    sums[h][l] = sums[h][l].or(lows.and(highs[h]));
                }
            }
        }
        for (h, l) in (0..H * L).map(|place| (place / L, place % L)) {
            sums[h][l].store(&mut bytemuck::bytes_of_mut(&mut rows[h][low + l].0)[byte..]);
        }
    }
}
