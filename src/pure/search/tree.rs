//! The search of one unit: which walks it needs, and how wide their vectors are.

use super::context::{Propose, UnitContext};
use super::cube::{Cube, Stage};
use super::placement::Placement;
use super::relaxation::Relaxation;
use super::walk::{Start, Walk};
use super::{Stopped, patterns};
use crate::base::simd::lanes::{Lanes, Routine};
use crate::pure::relabelling::SMALL;
use crate::pure::unit::Peak;

pub(super) struct Tree<'a> {
    pub context: UnitContext<'a>,
    pub propose: Propose<'a>,
}

impl Routine for Tree<'_> {
    type Output = Result<(), Stopped>;

    /// Picks the narrowest vectors that hold the unit.
    fn run<Short: Lanes, Long: Lanes>(self) -> Self::Output {
        let unit = self.context.unit;
        match (unit.length() <= Short::COUNT, unit.largest_value()) {
            (true, ..16) => self.search::<Short, 2>(),
            _ => self.search::<Long, 5>(),
        }
    }
}

impl Tree<'_> {
    /// Takes the cubes in turn, the last first.
    ///
    /// Under a pooled peak it searches once for all the large values, for each way to place them. The small values are
    /// found first, up to all relabellings, with each split of two large values free to supply any one. The few
    /// solutions are then completed exactly.
    fn search<L: Lanes, const PLANES: usize>(self) -> Result<(), Stopped> {
        let Self { mut context, propose } = self;
        let (mut walk, mut placement) = (None::<Walk<L>>, None::<Placement<L, PLANES>>);
        while let Some(cube) = context.cubes.pop() {
            match cube.stage {
                Stage::Patterns => {
                    if context.count_node().is_err() {
                        context.cubes.push(cube);
                        return Err(Stopped);
                    }
                    patterns::step(&mut context, cube).inspect(|it| begin(&mut context, it));
                }
                Stage::Near { relaxation, span } => {
                    // A snapshot may be of a search with other techniques.
                    walk.take_if(|walk| walk.relaxation != relaxation);
                    let walk = walk.get_or_insert_with(|| Walk::new(&context, relaxation));
                    let start = Start::new(&cube.domains, span, cube.live_images);
                    match context.unit.peak() {
                        Peak::Small { .. } => walk.run(&mut context, &start, propose)?,
                        Peak::Pooled => find_small_values(walk, &mut context, &start)?,
                    }
                }
                Stage::Exact => {
                    let placement = placement.get_or_insert_with(|| Placement::new(&context));
                    placement.run(&mut context, &cube.domains, propose)?;
                }
            }
        }
        Ok(())
    }
}

/// Adds the cube of a pattern. Where pooling does not pay, it is searched exactly from the start.
fn begin(context: &mut UnitContext, pattern: &[u64]) {
    let relaxation = Relaxation::choose(context.search, context.unit);
    let is_exact = relaxation == Relaxation::None || !patterns::pooling_pays(pattern);
    let span = relaxation.first_span(pattern);
    let stage = if is_exact { Stage::Exact } else { Stage::Near { relaxation, span } };
    context.cubes.push(Cube { domains: pattern.to_vec(), live_images: 0, stage });
}

/// Adds a cube for each solution, in which only the large values are left to be found.
fn find_small_values<L: Lanes>(
    walk: &mut Walk<L>,
    context: &mut UnitContext,
    start: &Start,
) -> Result<(), Stopped> {
    let mut found = Vec::new();
    walk.warm_up(context, start);
    let ending = walk.run(context, start, &mut |values| {
        let domain =
            |(value, large): (u64, u64)| if value < SMALL as u64 { 1 << value } else { large };
        found.push(Cube::exact(values.into_iter().zip(start.domains).map(domain).collect()));
    });
    context.cubes.extend(found);
    ending
}
