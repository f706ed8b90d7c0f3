"""Whether a project is playing, and what that means for each call."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from scenewright.editor.call import Call, current_call
from scenewright.errors import Conflict, InvalidArgument, ToolError
from scenewright.scene.abilities.bodies import Bodies, PlayState, Progress
from scenewright.toolkit.tool import Tool
from scenewright.values import Json

if TYPE_CHECKING:
    from scenewright.editor.play.session import PlaySession
    from scenewright.editor.project import Project
    from scenewright.features.simulating.assembly import Assembly
    from scenewright.physics.simulation import Simulation

NOT_SAVED = "Play mode is on, so this edit is not saved and is dropped at play_stop. Make it again then to keep it."


def check_wanted() -> None:
    if call := current_call.get():
        call.check_wanted()


class PlayMode:
    """The `Player` that needs no engine. Only `state` may be read off the main thread."""

    def __init__(self, project: "Project") -> None:
        self._project = project
        self.session: PlaySession | None = None
        self._before_call: PlaySession | None = None
        self._still: tuple[object, Assembly, Simulation] | None = None

    @property
    def state(self) -> PlayState:
        session = self.session
        return "stopped" if session is None else "paused" if session.is_paused else "playing"

    def running(self) -> "PlaySession":
        """The session, for a tool that is about to change it."""
        session, call = self._started(), current_call.get()
        if call and call.dry_run and session is self._before_call:
            raise InvalidArgument("A dry run cannot take back what happens in play. Call this without dryRun.")
        return session

    def start(self, scene: str) -> Mapping[str, Json]:
        from scenewright.editor.play.reports import start_report
        from scenewright.editor.play.session import PlaySession

        if session := self.session:
            raise Conflict(
                f"{session.copy.path} is already playing, at {session.time:g} s. Go on with play_step, or call "
                "play_stop first to start again."
            )
        session = PlaySession(self._project, scene)
        self._become(session)
        try:
            session.catch_up()
        except BaseException:
            self._become(None)
            raise
        return start_report(session)

    def step(self, seconds: float | None, watch: Sequence[str] | None, progress: Progress) -> Mapping[str, Json]:
        from scenewright.editor.play.reports import StepReport

        session = self.running()
        steps = session.steps_in(seconds)
        report = StepReport(session, None if watch is None else [session.find(target) for target in watch])
        session.advance(steps, report.note, progress)
        recorder, call = self._project.recorder, current_call.get()
        if steps and session.tape and recorder and not (call and call.dry_run):
            about = {"scene": session.copy.path, "wasEdited": session.copy.edits > 0}
            recorder.keep_run(about | session.tape.so_far())
        return report.finished()

    def pause(self, paused: bool) -> Mapping[str, Json]:
        session = self.running()
        session.is_paused = paused
        return {"playState": self.state, "time": session.time}

    def stop(self) -> Mapping[str, Json]:
        session = self._started()
        self._become(None)
        dropped = {"note": "The edits that were made while playing are dropped."} if session.copy.edits else {}
        return {"playState": self.state, "scene": session.copy.path, "time": session.time, **dropped}

    def world_of(self, scene: str) -> tuple["Assembly", "Simulation"]:
        """A scene's bodies, to look at. Those of one that is not playing are kept until it changes or the call ends."""
        from scenewright.features.simulating.assembly import Assembly
        from scenewright.physics.simulation import Simulation

        if (session := self.session) and session.copy.path == scene:
            session.catch_up()
            return session.assembly, session.simulation
        engine, version = self._project.engine, (scene, self._project.store.version)
        if not (self._still and self._still[0] == version and self._still[2].is_loaded):
            self._let_go()
            simulation = Simulation(check_wanted)
            with ExitStack() as unless_kept:
                unless_kept.callback(simulation.close)
                assembly = Assembly(engine, engine.scene(scene))
                assembly.load_into(simulation)
                unless_kept.pop_all()
            self._still = version, assembly, simulation
        return self._still[1:]

    def close(self) -> None:
        self._become(None)
        self._let_go()

    def _let_go(self) -> None:
        if self._still:
            self._still[2].close()
        self._still = None

    # Around calls

    @contextmanager
    def during(self, call: Call) -> Iterator[None]:
        """A call that fails, or a dry run, neither starts nor stops play, and its edits are taken back."""
        before = self._before_call = self.session
        time, is_paused, stands = before.time if before else 0, bool(before and before.is_paused), False
        try:
            yield
            stands = not call.dry_run
        except ToolError as error:
            if before and before.time != time:
                error.args = (f"{error} Only the time of play has moved on, to {before.time:g} s.",)
            raise
        finally:
            if before and not stands:
                before.is_paused = is_paused
                before.roll_back()
            if not stands and (before or self.session):
                self._become(before)
            self._before_call = None
            self._let_go()
            if before and before is not self.session:
                before.close()
            if self.session:
                self.session.copy.keep()

    def prepare_for(self, tool: Tool) -> None:
        """The play tools work from the table of poses. Any other reads the scene, which must show them."""
        if tool.declared.place == "main" and (tool.declared.needs is not Bodies or tool.access == "edits"):
            self.show()

    def show(self) -> None:
        if self.session:
            self.session.show()

    def motion_keys(self, scene: str, id: str) -> dict[str, Json]:
        """What only a playing scene knows of a rigid body."""
        from scenewright.features.simulating.results import spelt

        if self.session is None or self.session.copy.path != scene:
            return {}
        velocity, spin = (spelt(self._project.engine.space, each) for each in self.session.motion(id))
        return {"velocity": velocity, "angularVelocity": spin}

    def notes_for(self, tool: Tool) -> dict[str, Json]:
        return {"saved": False, "playMode": NOT_SAVED} if self.session and tool.access == "edits" else {}

    def _started(self) -> "PlaySession":
        if self.session is None:
            raise Conflict("The scene is not playing. Call play_start first.")
        return self.session

    def _become(self, session: "PlaySession | None") -> None:
        old, self.session = self.session, session
        self._project.store.lay_over(session.copy if session else None)
        if old and old is not self._before_call:
            old.close()
