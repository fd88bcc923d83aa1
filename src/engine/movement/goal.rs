//! Works out what point an order's place means for one unit (R18).

use super::plan::{Planner, Scene};
use super::route::BRIDGEHEAD;
use crate::engine::battle::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Facing, Grid, INCH, Inches, Length, Outline, Path, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Destination, Hindrance};
use crate::orders::{Direction, Extent, Goal, Place, Step, Target};
use crate::scenario::{Feature, Formation, Kind, Shape, Station, Terrain};

/// How far inside an edge, or behind a wall, a unit stands to line it.
const INSET: Length = INCH / 4;
/// How far from a place "north of" it is, and how far from an enemy a unit halts that was only sent to it.
const CLEAR: Length = 2 * INCH;

/// The point that `place` names, for `unit` standing at `from`. `None` for troops that are not on the table.
pub fn locate(battle: &Battle, index: &SpatialIndex, unit: usize, from: Point, place: &Place) -> Option<Point> {
    let field = &battle.field;
    let troops = |target: Target| index.target(battle, unit, target, |enemy| enemy.stands()).map(|n| &index.blocks[n]);
    let nearest = |place: &Place, to: Point| match place {
        Place::Feature(number) => Some(field.terrain.get(*number)?.nearest(to)),
        Place::Troops(target) => Some(troops(*target)?.nearest(to)),
        _ => locate(battle, index, unit, from, place),
    };
    Some(match place {
        Place::Point(point) => *point,
        Place::Cell(cell) => field.grid.centre(*cell),
        Place::Objective(number) => field.objectives.get(*number)?.at,
        Place::Troops(target) => troops(*target)?.centre(),
        Place::Feature(number) => match field.terrain.get(*number)? {
            Feature { shape: Shape::Path(path), .. } => path.nearest(from),
            feature => feature.centre(),
        },
        Place::Near(reach, place) => field.grid.along(Segment::new(nearest(place, from)?, from), *reach),
        Place::Beside(side, distance, place) => {
            let own = &index.blocks[unit];
            let beside = if let Place::Troops(target) = **place { Some(troops(target)?) } else { None };
            let forward = beside
                .map_or(battle.settings.side(battle.units[unit].side()).edge.forward(), |block| block.pose.facing);
            let side = match **side {
                Direction::Compass(facing) => facing,
                Direction::Relative(turn) => forward.turned(turn),
                Direction::Toward(_) => return None,
            };
            let centre = locate(battle, index, unit, from, place)?;
            let ray = Segment::new(centre, centre + side.step(field.grid.width + field.grid.depth));
            if field.grid.is_board() {
                let is_in = |point: &Point| nearest(place, *point).is_some_and(|near| near == *point);
                let last = ray.samples(INCH).take_while(is_in).last().unwrap_or(centre);
                return Some(
                    field.grid.along(Segment::new(field.grid.snap(last), ray.to), distance.unwrap_or(Grid::CELL)),
                );
            }
            let (edge, usual) = match (&**place, beside) {
                // Beside troops it stands level with their front, and clear of them by its own width or depth.
                (_, Some(block)) if forward.angle_to(side) == 90 => {
                    (block.pose.at + side.step((block.width + own.width) / 2), INCH / 2)
                }
                (_, Some(block)) => {
                    let edge = block.edges().iter().find_map(|edge| ray.meeting(*edge)).unwrap_or(centre);
                    (edge + side.step(if forward.angle_to(side) < 90 { own.depth } else { 0 }), CLEAR)
                }
                (Place::Feature(number), _) => match &field.terrain[*number] {
                    Feature { shape: Shape::Outline(area), .. } => {
                        (area.stretches(ray).last().map_or(centre, |part| part.to), CLEAR)
                    }
                    feature => (centre, if feature.kind.is_barrier() { INSET } else { CLEAR }),
                },
                _ => (centre, CLEAR),
            };
            edge + side.step(distance.unwrap_or(usual))
        }
    })
}

impl Planner<'_> {
    fn locate(&self, place: &Place) -> Option<Point> {
        locate(self.scene.battle, self.scene.index, self.plan.brief.unit, self.pose().at, place)
    }

    fn threat(&self, from: Point) -> Point {
        self.scene.index.threat(self.scene.battle, self.plan.brief.unit, from)
    }

    pub fn bearing(&self, direction: &Direction) -> Option<Facing> {
        Some(match direction {
            Direction::Relative(turn) => self.pose().facing.turned(*turn),
            Direction::Compass(facing) => *facing,
            Direction::Toward(place) => self.pose().facing.or_along(self.locate(place)? - self.pose().at),
        })
    }

    /// Where the step in hand ends. That is fixed when it begins, unless it depends on where troops are.
    pub fn aim(&mut self, goal: &Goal) -> Option<Destination> {
        let is_taken =
            |spot: &Destination| spot.facing.is_some_and(|facing| !self.is_vacant(Pose { at: spot.at, facing }));
        if let Some(spot) = self.now.progress.aim.filter(|spot| spot.at == self.pose().at || !is_taken(spot)) {
            return Some(spot);
        }
        let (from, plain) = (self.pose().at, |at| Destination { at, facing: None });
        let grid = &self.scene.battle.field.grid;
        let mut spot = match goal {
            Goal::Follow(leader) => {
                let behind = Place::Beside(
                    Box::new(Direction::Relative(180)),
                    Some(grid.or_cell(INCH)),
                    Box::new(Place::Troops(Target::Unit(*leader))),
                );
                let at = self.locate(&behind)?;
                let centre = self.locate(&Place::Troops(Target::Unit(*leader)))?;
                match self.retreat_of(*leader) {
                    _ if self.is_changing_formation(*leader) => plain(from),
                    Some(retreat) => plain(at + retreat),
                    // A follower that is nearer than that already lets the leader draw ahead.
                    None if from.distance(centre) <= at.distance(centre) => plain(from),
                    None => plain(at),
                }
            }
            Goal::By(direction, extent) => {
                let length = if let Extent::Length(length) = extent { *length } else { Inches::MAX };
                plain(match direction {
                    Direction::Toward(place) => {
                        grid.along(Segment::new(from, self.destination(place, false)?.at), length)
                    }
                    _ if grid.is_board() => {
                        grid.along(Segment::new(from, from + self.bearing(direction)?.step(Inches::MAX)), length)
                    }
                    _ => from + self.bearing(direction)?.step(length),
                })
            }
            Goal::Via(place) => plain(self.locate(place)?),
            Goal::Across(place) => plain(self.far_side(place)?),
            Goal::To(place) => self.destination(place, false)?,
            Goal::Occupy(place) => self.destination(place, true)?,
        };
        let table = self.scene.battle.field.grid.bounds();
        if !table.contains(spot.at) {
            let Point { x, y } = table.max;
            let corners = [Point::new(0, 0), Point::new(x, 0), table.max, Point::new(0, y), Point::new(0, 0)];
            let exits = corners
                .windows(2)
                .filter_map(|edge| Segment::new(from, spot.at).meeting(Segment::new(edge[0], edge[1])));
            spot.at = table.clamp(exits.max_by_key(|exit| exit.distance_squared(from)).unwrap_or(from));
            if matches!(goal, Goal::By(_, Extent::Length(_))) {
                self.note(Hindrance::TableEdge);
            }
        }
        // A place on the line between two cells is in the nearer.
        spot.at = grid.snap(if grid.is_board() { spot.at.toward(from, 3) } else { spot.at });
        if let Some(friend) = self.friend_joined(goal) {
            spot.facing = Some(self.scene.battle.units[friend].piece.pose.facing);
        }
        if !follows_troops(goal) {
            self.now.progress.aim = Some(spot);
        }
        Some(spot)
    }

    fn is_changing_formation(&self, friend: UnitId) -> bool {
        let step = self.scene.battle.unit(friend).and_then(|friend| friend.command.steps().first());
        matches!(step, Some(Step::Form(_) | Step::Deploy))
    }

    /// How far, and which way, a friend is to go backward with its front kept. Those who follow it must go first.
    fn retreat_of(&self, friend: UnitId) -> Option<Point> {
        let battle = self.scene.battle;
        let leader = self.scene.leader_of(battle.find(friend)?)?;
        let unit = &battle.units[leader];
        let is_retiring = matches!(unit.command.next_move()?, Step::Go(order) if order.keeps_facing);
        if !is_retiring || unit.is_pinned() || !self.scene.index.are_friends(self.plan.brief.unit, leader) {
            return None;
        }
        let end = self.scene.bound_for(leader)?;
        (unit.piece.pose.relative(end).1 < 0).then(|| end - unit.piece.pose.at)
    }

    /// The friend that a goal would have the unit follow or stand by. It then faces as that friend does.
    pub fn friend_joined(&self, goal: &Goal) -> Option<usize> {
        fn troops(place: &Place) -> Option<UnitId> {
            match place {
                Place::Troops(Target::Unit(unit)) => Some(*unit),
                Place::Beside(_, _, place) | Place::Near(_, place) => troops(place),
                _ => None,
            }
        }
        let unit = match goal {
            Goal::Follow(unit) => *unit,
            Goal::To(place) => troops(place)?,
            _ => return None,
        };
        let (battle, me) = (self.scene.battle, self.plan.brief.unit);
        battle.find(unit).filter(|&other| other != me && self.scene.index.are_friends(me, other))
    }

    /// The nearest free place on a friend's left or right, or else behind it.
    fn alongside(&self, friend: usize) -> Option<Point> {
        let (friend, from) = (&self.scene.battle.units[friend], self.pose().at);
        let beside = |turn: i64| {
            let troops = Box::new(Place::Troops(Target::Unit(friend.id())));
            self.locate(&Place::Beside(Box::new(Direction::Relative(turn)), None, troops))
        };
        let places = [90, 270, 180].into_iter().filter_map(beside);
        let is_taken = |at: Point| !self.is_free(&self.now.block.placed(Pose { at, facing: friend.piece.pose.facing }));
        places.min_by_key(|&at| (is_taken(at), at.distance_squared(from)))
    }

    /// Whether no friend would be in the way of the unit deployed there.
    fn is_vacant(&self, pose: Pose) -> bool {
        let pose = Pose { at: self.scene.battle.field.grid.snap(pose.at), ..pose };
        self.occupant(&self.unit.piece.block_as(pose, self.lining_formation())).is_none()
    }

    fn lining_formation(&self) -> Formation {
        if self.now.formation == Formation::Column { Formation::Line } else { self.now.formation }
    }

    fn destination(&self, place: &Place, is_to_hold: bool) -> Option<Destination> {
        let Scene { battle, index, drill, .. } = self.scene;
        let (me, from) = (self.plan.brief.unit, self.pose().at);
        let at = match place {
            Place::Feature(number) => match battle.field.terrain.get(*number)? {
                Feature { kind, shape: Shape::Outline(area), .. } if kind.is_close() => match self.unit.kind() {
                    Kind::Infantry => return Some(self.line_edge(area)),
                    _ if drill.going().is_some_and(|going| !going.is_on_road(&battle.field, area.centre())) => {
                        area.edge().nearest(from).toward(area.centre(), INSET)
                    }
                    _ => area.centre(),
                },
                Feature { kind, shape: Shape::Path(path), .. } if kind.is_barrier() => {
                    return Some(self.line_barrier(path));
                }
                Feature { kind, shape: Shape::Path(path), .. } if *kind != Terrain::Road => {
                    battle.field.grid.along(Segment::new(path.nearest(from), from), battle.field.grid.or_cell(INCH / 2))
                }
                _ => self.locate(place)?,
            },
            Place::Troops(target) => {
                let other = index.target(battle, me, *target, |enemy| enemy.stands())?;
                if battle.field.grid.is_board() {
                    let short = if index.are_friends(me, other) { 0 } else { 2 * Grid::CELL };
                    return Some(Destination {
                        at: battle.field.grid.along(Segment::new(battle.units[other].piece.pose.at, from), short),
                        facing: None,
                    });
                }
                if index.are_friends(me, other) {
                    return Some(Destination {
                        at: if other == me { from } else { self.alongside(other)? },
                        facing: None,
                    });
                }
                let nearest = index.blocks[other].nearest(from);
                // An enemy is approached front first, and the corners of that front must stay out of contact too.
                let facing = Facing::of(nearest - from);
                let is_clear =
                    |&at: &Point| self.now.block.placed(Pose { at, facing }).gap(&index.blocks[other]) >= CLEAR;
                Segment::new(nearest, from).samples(INCH / 4).find(is_clear).unwrap_or(from)
            }
            _ => self.locate(place)?,
        };
        Some(Destination { at, facing: is_to_hold.then(|| self.pose().facing.or_along(self.threat(at) - at)) })
    }

    /// The place on the edge of a wood or village that best faces the enemy.
    fn line_edge(&self, area: &Outline) -> Destination {
        let threat = self.threat(area.centre());
        let frontage = self.unit.piece.block_as(self.pose(), self.lining_formation()).width;
        let mut legs: Vec<Segment> = area.edge().legs().collect();
        // Each inch by which an edge is too short counts as five degrees off the enemy.
        let off_enemy =
            |leg: &Segment| Outline::outward(*leg).angle_to(self.pose().facing.or_along(threat - area.centre()));
        let fault = |leg: &Segment| off_enemy(leg) + (frontage - leg.length()).max(0) * 5 / INCH;
        legs.sort_by_key(|leg| (fault(leg), self.station(leg.middle())));
        self.best_of(legs.into_iter().flat_map(|leg| places_along(leg, Outline::outward(leg), frontage, leg.middle())))
    }

    /// The nearest place behind a wall, hedge or trench.
    fn line_barrier(&self, path: &Path) -> Destination {
        let from = self.pose().at;
        let threat = self.threat(path.nearest(from));
        let frontage = self.unit.piece.block_as(self.pose(), self.lining_formation()).width;
        let mut legs: Vec<Segment> = path.legs().collect();
        legs.sort_by_key(|leg| (leg.nearest(from).distance(from), self.station(leg.middle())));
        let facing = |leg: Segment| leg.bearing().turned(if leg.side(threat) > 0 { 90 } else { -90 });
        self.best_of(legs.into_iter().flat_map(|leg| places_along(leg, facing(leg), frontage, from)))
    }

    /// Settles a tie between places.
    pub fn station(&self, at: Point) -> Station {
        self.scene.battle.settings.station(&self.scene.battle.field.grid, self.unit.side(), at)
    }

    /// The first that is free, or else the first.
    fn best_of(&self, mut poses: impl Iterator<Item = Pose> + Clone) -> Destination {
        let best =
            poses.clone().take(200).find(|&pose| self.is_vacant(pose)).or_else(|| poses.next()).unwrap_or(self.pose());
        Destination { at: best.at, facing: Some(best.facing) }
    }

    /// If `place` is a river: its nearest ford or bridge.
    fn crossing_of(&self, place: &Place) -> Option<Point> {
        let field = &self.scene.battle.field;
        let Place::Feature(number) = place else { return None };
        let Feature { kind: Terrain::River, shape: Shape::Path(river), .. } = field.terrain.get(*number)? else {
            return None;
        };
        let crossings = field.crossings().filter(|&at| river.is_within(BRIDGEHEAD, at));
        crossings.min_by_key(|&at| (at.distance_squared(self.pose().at), self.station(at)))
    }

    /// Just beyond a place, with the whole unit over.
    fn far_side(&self, place: &Place) -> Option<Point> {
        let (from, field) = (self.pose().at, &self.scene.battle.field);
        let at = self.crossing_of(place).or_else(|| self.locate(place))?;
        let beyond = field.grid.or_cell(self.now.block.depth + INCH);
        let over = |path: &Path| {
            let (_, leg) = path.nearest_leg(at);
            at + leg.bearing().turned(if leg.side(from) > 0 { -90 } else { 90 }).step(beyond)
        };
        let onward = self.pose().facing.or_along(at - from);
        Some(match if let Place::Feature(number) = place { Some(&field.terrain[*number].shape) } else { None } {
            Some(Shape::Path(path)) => over(path),
            Some(Shape::At(_)) => over(
                field
                    .lines(Terrain::is_water)
                    .map(|(_, water)| water)
                    .min_by_key(|water| water.nearest(at).distance(at))?,
            ),
            Some(Shape::Outline(area)) => {
                let ray = Segment::new(at, at + onward.step(field.grid.width + field.grid.depth));
                area.stretches(ray).last().map_or(at, |part| part.to) + onward.step(beyond)
            }
            None => at + onward.step(beyond),
        })
    }
}

/// Places an inch apart where a unit would line `leg` looking toward `facing`, those nearest to `liked` first.
fn places_along(leg: Segment, facing: Facing, frontage: Length, liked: Point) -> Vec<Pose> {
    let margin = frontage.min(leg.length()) / 2;
    let span = Segment::new(leg.from.toward(leg.to, margin), leg.to.toward(leg.from, margin));
    let mut points: Vec<Point> = span.samples(INCH).chain([span.nearest(liked)]).collect();
    points.sort_by_key(|point| (point.distance_squared(liked), -Pose { at: liked, facing }.relative(*point).0));
    points.into_iter().map(|point| Pose { at: point - facing.step(INSET), facing }).collect()
}

fn follows_troops(goal: &Goal) -> bool {
    fn is_mobile(place: &Place) -> bool {
        match place {
            Place::Troops(_) => true,
            Place::Beside(_, _, place) | Place::Near(_, place) => is_mobile(place),
            _ => false,
        }
    }
    match goal {
        Goal::Follow(_) => true,
        Goal::To(place) | Goal::Via(place) | Goal::Occupy(place) => is_mobile(place),
        Goal::Across(_) | Goal::By(..) => false,
    }
}
