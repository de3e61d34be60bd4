//! Collide and slide: one body's move among the obstacles, in pieces too short to pass through any.
//!
//! Each piece is taken whole, and the body is then pushed out of what it overlaps. One that already
//! overlaps something may go wherever it does so no more.

use super::obstacles::{Cylinder, Obstacle, Spot, Touch};
use crate::lanes::{Lanes, V2};
use crate::model::PlatformId;
use crate::space::shapes::Gap;

/// The most pieces of a move, and the most pushes in one piece.
const PIECES: usize = 512;
const PUSHES: usize = 6;
/// A search costs the cells under a body, so a wide one takes fewer pieces, down to this many.
const FEWEST_PIECES: f32 = 8.0;
/// How far past its radius a body looks for room to take a longer piece in, in the thinnest radii.
const LOOKAHEAD: f32 = 32.0;
/// The cells a second at which a body leaves a cliff or a deck that it has dropped beside.
const EASING: f32 = 2.0;
/// How many times as fast as a deck a body can be squeezed out from between it and a wall.
const SQUEEZE: f32 = 4.0;
/// How much longer than its piece a move can be, when it goes round a corner.
const ROUNDING_A_CORNER: f32 = 1.1;
/// How far a body that is put in a wall is taken to get it out, in the terrain's cells.
const RESCUE: i32 = 32;

/// A distance for each kind of [`Obstacle`].
type Distances = [f32; 3];

impl Cylinder<'_> {
    /// Takes a step, in which its slide has acted for `seconds`.
    #[inline(never)]
    pub fn walk(&mut self, step: V2, mut seconds: f32) {
        let (mut way, mut room) = (step, self.room(step.length()));
        if room.iter().any(|&room| room < self.radius - self.allowance()) {
            if self.is_walled_in(&self.spot) {
                self.spot.point = self.nearest_opening().unwrap_or(self.spot.point);
                return;
            }
            way = self.with_way_out(way, room);
        }
        for _ in 0..if way.is_zero() { 0 } else { self.most_pieces() } {
            let share = self.share_to_take(way.length(), room);
            let (piece, spent) = (way * share, seconds * share);
            (way, seconds) = (way - piece, seconds - spent);
            let (from, wanted, slide) = (self.spot.point, self.spot.point + piece, self.slide);
            let open = self.along_relief(piece);
            self.take(open, 1.0, room, ROUNDING_A_CORNER * open.length());

            // A bounce turns the rest of the step, and the part of this piece that came after it.
            let change = (self.slide - slide) * self.context.physics.slide_unit;
            if !change.is_zero() && spent > 0.0 {
                let (normal, push) = (change.direction(), self.spot.point - wanted);
                let depth = push.dot(normal).at_least(0.0);
                let after = (depth / (-piece.dot(normal)).nonzero()).within(0.0, 1.0);
                let rebound = (change.length() * spent * after - depth).at_least(0.0);
                way = way + change * seconds + normal * rebound;
            }
            if way.is_zero() || (change.is_zero() && self.spot.point == from) {
                break;
            }
            room = self.room(way.length());
        }
        self.spot.point = self.context.physics.confine(self.spot.point, self.true_radius);
    }

    /// Goes with its deck by `step`, while the others come at it by as much as `closing`. Gives a
    /// platform that it cannot get out of the way of.
    #[inline(never)]
    pub fn give_way(&mut self, step: V2, closing: f32) -> Option<PlatformId> {
        let (length, mut pinned_by) = (step.length() + closing, None);
        for _ in 0..self.most_pieces() {
            let left = 1.0 - self.spot.time;
            let room = self.room(length * left);
            let share = left * self.share_to_take(length * left, room);
            let time = if share < left { self.spot.time + share } else { 1.0 };
            let longest = (ROUNDING_A_CORNER * step.length() + SQUEEZE * closing) * share;
            if !self.take(step * share, time, room, longest) {
                self.spot.time = time;
                let least = self.least(room[Obstacle::Deck as usize]);
                let touch = self.nearest(Obstacle::Deck, &self.spot, least);
                pinned_by = pinned_by.or(touch.and_then(|touch| touch.platform));
            }
            if time == 1.0 {
                break;
            }
        }
        self.spot.time = 1.0;
        pinned_by
    }

    /// Whether it overlaps a wall, and has no room to be pushed out into.
    pub fn is_stuck(&self) -> bool {
        let room = self.room(0.0);
        room[Obstacle::Wall as usize] < self.radius - self.allowance()
            && (self.is_walled_in(&self.spot) || self.way_out(room).is_none())
    }

    /// How far each kind of obstacle is, as far as matters to a move of this length.
    fn room(&self, length: f32) -> Distances {
        let reach = self.radius + length.at_most(LOOKAHEAD * Self::thinnest(self.context));
        Obstacle::ALL.map(|obstacle| {
            self.nearest(obstacle, &self.spot, reach).map_or(reach, |touch| touch.gap.distance)
        })
    }

    fn most_pieces(&self) -> usize {
        // Up to a radius of four cells it has them all.
        let width = self.radius / (64.0 * Self::thinnest(self.context));
        (PIECES as f32 / (width * width)).within(FEWEST_PIECES, PIECES as f32) as usize
    }

    fn share_to_take(&self, length: f32, [wall, relief, deck]: Distances) -> f32 {
        let unseen = self.context.terrain.map_or(0.0, |terrain| self.excess(terrain));
        let half =
            |room: f32| 0.5 * room.at_most(self.radius).at_least(Self::thinnest(self.context));
        let free = wall.at_most(relief).at_most(deck) - self.radius + self.allowance();
        let mut stride = half((wall - unseen).at_most(deck)).at_least(free);
        if let Some(terrain) = self.ground().filter(|_| self.minds_relief()) {
            stride = stride.at_most(half(relief - unseen).at_least(terrain.spacing() / 2.0));
        }
        (stride / length.nonzero()).at_most(1.0)
    }

    fn minds_relief(&self) -> bool {
        self.ground().is_some_and(|terrain| {
            terrain.steepest() > self.limits.slope
                || (self.fears_water && terrain.water_level().is_some())
        })
    }

    /// Adds what takes it out of a wall at once, or eases it out of anything else.
    fn with_way_out(&self, step: V2, room: Distances) -> V2 {
        let Some(out) = self.way_out(room) else { return step };
        let lacking = (out.length() - step.dot(out.direction())).at_least(0.0);
        (step + out.direction() * lacking).capped(step.length().at_least(out.length()))
    }

    fn way_out(&self, [wall, relief, deck]: Distances) -> Option<V2> {
        let gain = EASING * self.context.physics.seconds;
        let wanted = [self.radius, relief + gain, deck + gain];
        let longest = 2.0 * (self.radius + gain);
        let spot = self.make_room(self.spot, wanted, longest, &mut |_| {})?;
        let is_in_a_wall = wall < self.radius - self.allowance();
        Some((spot.point - self.spot.point).capped(if is_in_a_wall { longest } else { gain }))
    }

    /// Moves by a piece, or by what is left of it. Gives whether there was any place to be.
    fn take(&mut self, piece: V2, time: f32, room: Distances, longest: f32) -> bool {
        let (wanted, mut slide) = (self.spot.point + piece, self.slide);
        let longest = longest + 2.0 * self.allowance();
        let start = Spot { point: wanted, time, ..self.spot };
        let bounce = &mut |touch: Touch| slide = self.bounced(slide, touch);
        let spot = self.make_room(start, room, longest, bounce);
        let is_pushed = |spot: &Spot| spot.point != wanted || self.spot.time < 1.0;
        let spot = spot.filter(|spot| !is_pushed(spot) || self.barrier(spot.point).is_none());
        (self.spot, self.slide) = (spot.unwrap_or(self.spot), slide);
        spot.is_some()
    }

    /// Pushes a spot out to these distances, the deepest overlap first. `None` if that takes it more
    /// than `longest` from where the body is.
    fn make_room(
        &self,
        mut spot: Spot,
        wanted: Distances,
        longest: f32,
        note: &mut dyn FnMut(Touch),
    ) -> Option<Spot> {
        let mut previous = V2::zero();
        for _ in 0..PUSHES {
            spot = self.standing_at(spot);
            let Some((touch, depth)) = self.deepest(&spot, wanted) else { return Some(spot) };
            note(touch);
            // In a wedge it goes along the previous side, since pushing to and fro converges slowly.
            let normal = touch.gap.normal;
            let along = normal - previous * previous.dot(normal).at_most(0.0);
            spot.point = spot.point + along * (depth / along.dot(normal).at_least(1.0e-6));
            previous = normal;
            if (spot.point - self.spot.point).length() > longest {
                break;
            }
        }
        None
    }

    /// The distance that will do, for one that is wanted.
    fn least(&self, wanted: f32) -> f32 {
        let (allowance, enough) = (self.allowance(), self.radius - self.allowance());
        if wanted >= enough { enough } else { wanted - allowance / 8.0 }
    }

    fn deepest(&self, spot: &Spot, wanted: Distances) -> Option<(Touch, f32)> {
        let touches = Obstacle::ALL.into_iter().zip(wanted).filter_map(|(obstacle, wanted)| {
            let least = self.least(wanted);
            let touch = self.nearest(obstacle, spot, least)?;
            let aim = if wanted >= self.radius - self.allowance() { self.radius } else { wanted };
            Some((touch, aim - touch.gap.distance))
        });
        let out = self.context.physics.confine(spot.point, self.true_radius) - spot.point;
        let bounds = [V2::new(out.x, 0.0), V2::new(0.0, out.y)].into_iter().filter_map(|out| {
            let gap = Gap { normal: out.direction(), distance: 0.0 };
            (out.length() > self.allowance() / 16.0)
                .then_some((Touch { gap, platform: None }, out.length()))
        });
        touches.chain(bounds).reduce(|one, other| if other.1 > one.1 { other } else { one })
    }

    /// A spot with the height and the deck that the body would have there. One that is being carried
    /// keeps its own.
    fn standing_at(&self, spot: Spot) -> Spot {
        let matters = self.context.decks.is_some() || self.minds_relief();
        if self.spot.time < 1.0 || !matters || spot.point == self.spot.point {
            return spot;
        }
        let (floor, run) = (self.floor(spot.point), (spot.point - self.spot.point).length());
        let lowest = self.spot.feet - self.limits.step_height - self.limits.slope * run;
        let follows = self.footing.is_supported() && floor.height >= lowest;
        let feet = if follows { floor.height } else { self.spot.feet };
        Spot { feet, is_over_deck: floor.deck.is_some(), ..spot }
    }

    fn bounced(&self, slide: V2, Touch { gap, platform }: Touch) -> V2 {
        if !self.bounces() {
            return slide;
        }
        let (point, is_riding) =
            (self.spot.point, self.spot.is_over_deck && self.footing.is_supported());
        let own = is_riding.then(|| self.floor(point).deck).flatten().map(|top| top.platform);
        let relative = slide + self.velocity_of(own, point) - self.velocity_of(platform, point);
        slide - gap.normal * (relative.dot(gap.normal).at_most(0.0) * (1.0 + self.restitution))
    }

    /// The piece, or its part along ground that its centre cannot cross, or nothing. The search for
    /// cliffs and water goes by cells, so it may miss a part of one.
    fn along_relief(&mut self, piece: V2) -> V2 {
        let Some(normal) = self.barrier(self.spot.point + piece) else { return piece };
        let gap = Gap { normal, distance: 0.0 };
        self.slide = self.bounced(self.slide, Touch { gap, platform: None });
        // Leaning away keeps it from catching where the contour curves.
        let along = piece - normal * piece.dot(normal).at_most(0.0);
        let leaning = along + normal * (0.2 * along.length());
        let is_open = |piece: &V2| self.barrier(self.spot.point + *piece).is_none();
        [along, leaning].into_iter().find(is_open).unwrap_or_default()
    }

    /// The way back from a point that is up a cliff, or out of its depth.
    fn barrier(&self, point: V2) -> Option<V2> {
        let matters = self.minds_relief() || self.context.decks.is_some();
        if !matters || !self.footing.is_unpowered() || point == self.spot.point {
            return None;
        }
        let floor = self.floor(point);
        if floor.steep && floor.height > self.spot.feet {
            return Some(-floor.slope.direction());
        }
        let terrain = self.context.terrain.filter(|_| floor.deep && self.fears_water)?;
        Some(terrain.relief(point.x, point.y).slope.direction())
    }

    /// The middle of a near cell that is in no wall.
    #[cold]
    fn nearest_opening(&self) -> Option<V2> {
        let (cells, point) = (self.context.terrain?.surfaces(), self.spot.point);
        let (column, row) = cells.cell_of(point.into());
        (1..=RESCUE).find_map(|ring| {
            let sides = |at| [(at, -ring), (at, ring), (-ring, at), (ring, at)];
            let middles = (-ring..=ring).flat_map(sides).map(|(east, north)| {
                V2::from(cells.corner_of(column + east, row + north) + cells.size / 2.0)
            });
            let gap = |middle: &V2| (*middle - point).length_squared();
            middles
                .map(|middle| self.context.physics.confine(middle, self.true_radius))
                .filter(|&point| !self.is_walled_in(&Spot { point, ..self.spot }))
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        })
    }
}
