//! Two peers play one battle through ggrs. Each runs ahead on a guess that the other gave no order,
//! and rolls back when one comes late.
//!
//! Run it with `cargo run --example rollback`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use enfilade::{
    ControllerId, Order, RunSettings, Scenario, Simd, Simulation, SimulationCheckpoint, StateHash,
    vec2,
};
use ggrs::{
    DesyncDetection, Frame, GgrsEvent, GgrsRequest, Message, NonBlockingSocket, P2PSession,
    PlayerHandle, PlayerType, SessionBuilder, SessionState,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: Frame = 240;
/// How many frames a message takes, and the most that a peer may run ahead of what it has heard.
const LAG: u32 = 4;
const WINDOW: usize = 8;

/// The point that a player sent their army to in one frame, if they did.
type Input = Option<[i8; 2]>;

/// Stands in for the players. They fall silent before the end, so that the last guesses are right.
fn input(player: PlayerHandle, frame: Frame) -> Input {
    let is_due = frame % [23, 31][player] == 10 && frame < FRAMES - 2 * WINDOW as Frame;
    is_due.then(|| [(frame % 13 - 6) as i8, (frame * 7 % 41 - 20) as i8])
}

struct Battle;

impl ggrs::Config for Battle {
    type Input = Input;
    type InputPredictor = ggrs::PredictDefault;
    type State = SimulationCheckpoint;
    type Address = PlayerHandle;
}

struct Game {
    simulation: Simulation,
    rollbacks: u32,
}

impl Game {
    fn new(settings: RunSettings) -> Result<Self> {
        let simulation = Scenario::builtin("battle")?.scale(0.04)?.start(&settings)?;
        Ok(Self { simulation, rollbacks: 0 })
    }

    fn hash(&self) -> StateHash {
        self.simulation.world().state_hash()
    }

    /// Runs one tick. Each player's handle is the number of their team.
    fn advance(&mut self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        let (world, mut units) = (self.simulation.world_mut(), Vec::new());
        for (team, input) in (0..).zip(inputs) {
            let Some([x, y]) = input else { continue };
            world.read_units(&mut units);
            units.retain(|it| it.team == Some(team) && it.controller == Some(ControllerId::AI));
            let army: Vec<_> = units.iter().map(|unit| unit.id).collect();
            world.order_all(&army, &Order::go_to(vec2(x.into(), y.into())))?;
        }
        self.simulation.step()?;
        Ok(())
    }

    /// This is all that ggrs needs of the game.
    fn fulfil(&mut self, requests: Vec<GgrsRequest<Battle>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.hash().to_bits().into();
                    cell.save(frame, Some(self.simulation.checkpoint()), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.simulation.restore(&*cell.data().ok_or("the frame was never saved")?);
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.advance(inputs.into_iter().map(|(input, _)| input))?;
                }
            }
        }
        Ok(())
    }
}

/// Stands in for the network: a clock, and for each peer the messages on their way and their times.
#[derive(Default)]
struct Wire {
    now: Cell<u32>,
    queues: [RefCell<VecDeque<(u32, Message)>>; 2],
}

struct Socket {
    wire: Rc<Wire>,
    owner: PlayerHandle,
}

impl NonBlockingSocket<PlayerHandle> for Socket {
    fn send_to(&mut self, message: &Message, &peer: &PlayerHandle) {
        self.wire.queues[peer].borrow_mut().push_back((self.wire.now.get() + LAG, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(PlayerHandle, Message)> {
        let mut queue = self.wire.queues[self.owner].borrow_mut();
        let arrived = queue.partition_point(|&(time, _)| time <= self.wire.now.get());
        queue.drain(..arrived).map(|(_, message)| (1 - self.owner, message)).collect()
    }
}

fn connect(wire: &Rc<Wire>, owner: PlayerHandle) -> Result<P2PSession<Battle>> {
    let session = SessionBuilder::new()
        .with_max_prediction_window(WINDOW)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        // The peers take turns on one thread, so a pause of the process is no sign that one has left.
        .with_disconnect_timeout(Duration::from_secs(3600))
        .add_player(PlayerType::Local, owner)?
        .add_player(PlayerType::Remote(1 - owner), 1 - owner)?;
    Ok(session.start_p2p_session(Socket { wire: Rc::clone(wire), owner })?)
}

fn play() -> Result<[Game; 2]> {
    let wire = Rc::new(Wire::default());
    let mut sessions = [connect(&wire, 0)?, connect(&wire, 1)?];
    // Peers need not have the same kind of machine.
    let mut games =
        [Game::new(RunSettings::new())?, Game::new(RunSettings::new().simd(Simd::Portable))?];
    while sessions.iter().any(|session| session.current_frame() < FRAMES) {
        wire.now.update(|now| now + 1);
        for (player, (session, game)) in sessions.iter_mut().zip(&mut games).enumerate() {
            session.poll_remote_clients();
            for event in session.events() {
                if let GgrsEvent::DesyncDetected { frame, .. } = event {
                    return Err(format!("the peers differ at frame {frame}").into());
                }
            }
            let frame = session.current_frame();
            if session.current_state() == SessionState::Running && frame < FRAMES {
                session.add_local_input(player, input(player, frame))?;
                game.fulfil(session.advance_frame()?)?;
            }
        }
    }
    Ok(games)
}

fn main() -> Result<()> {
    let games = play()?;
    for (player, game) in games.iter().enumerate() {
        let (world, rollbacks) = (game.simulation.world(), game.rollbacks);
        let (units, missiles) = (world.unit_count(), world.missile_count());
        println!(
            "peer {player}: {rollbacks} rollbacks, {units} units, {missiles} missiles, hash {}",
            game.hash()
        );
    }
    if games[0].hash() == games[1].hash() { Ok(()) } else { Err("the peers differ".into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hash of a game with no network.
    fn hash_after(input: fn(PlayerHandle, Frame) -> Input) -> StateHash {
        let mut game = Game::new(RunSettings::new()).unwrap();
        (0..FRAMES).for_each(|frame| game.advance([input(0, frame), input(1, frame)]).unwrap());
        game.hash()
    }

    #[test]
    fn both_peers_roll_back_and_end_as_if_no_input_were_late() {
        let expected = hash_after(input);
        assert_ne!(expected, hash_after(|_, _| None));
        for game in play().unwrap() {
            assert!(game.rollbacks >= 7 && game.simulation.world().stats().deaths > 0);
            assert_eq!(game.hash(), expected);
        }
    }

    #[test]
    fn the_sync_test_of_ggrs_passes() {
        let mut session =
            SessionBuilder::new().with_check_distance(4).start_synctest_session().unwrap();
        let mut game = Game::new(RunSettings::new()).unwrap();
        for frame in 0..FRAMES {
            (0..2)
                .for_each(|player| session.add_local_input(player, input(player, frame)).unwrap());
            game.fulfil(session.advance_frame().unwrap()).unwrap();
        }
        assert!(game.rollbacks > 200);
        assert_eq!(game.hash(), hash_after(input));
    }
}
