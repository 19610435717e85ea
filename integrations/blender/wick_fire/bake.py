"""Runs the program beside Blender. There is one bake at a time."""

import atexit
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from . import export, meshes, results

HERE = Path(__file__).parent
POLL_SECONDS = 0.25


def folder_of(scene: Any) -> Path:
    """A file that was never saved has only Blender's temporary folder."""
    chosen = scene.wick.folder or f"//{Path(bpy.data.filepath).stem}_wick"
    root = bpy.app.tempdir if chosen.startswith("//") and not bpy.data.filepath else bpy.path.abspath(chosen)
    return Path(root, meshes.file_name_of(scene.name)).resolve()


def start_program(*arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    program = HERE / "bin" / ("wick.exe" if sys.platform == "win32" else "wick")
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    if not os.access(program, os.X_OK):
        program.chmod(0o755)  # Unpacking the extension has dropped its mode.
    environment = os.environ | {"LD_LIBRARY_PATH": str(HERE / "lib")}
    return subprocess.Popen([program, *arguments], env=environment, stdin=subprocess.DEVNULL, **options)


@dataclass
class Bake:
    scene_name: str
    folder: Path
    exported: export.Exported
    done: int = 0
    process: subprocess.Popen[bytes] | None = None

    def patterns(self) -> list[str]:
        return [results.VOLUMES, *([results.POINTS] if self.exported.has_sparks else [])]

    def count_frames(self) -> None:
        """A file has its name only once it is whole."""
        while self.done < self.exported.frames and all(
            results.path_of(self.folder, pattern, self.done + 1).exists() for pattern in self.patterns()
        ):
            self.done += 1

    def prune_cache(self) -> None:
        """To resume, only the last states are needed, and each is several times the size of a frame."""
        for state in self.folder.glob("cache/*/*.frame"):
            if int(state.stem) < self.done - 1:
                state.unlink(missing_ok=True)

    def start(self, on_gpu: bool) -> None:
        stamp = self.folder / "baked"
        if not stamp.exists() or stamp.read_text() != self.exported.digest:
            remove_frames(self.folder)
        stamp.write_text(self.exported.digest)
        self.count_frames()
        if self.done < self.exported.frames:
            options = ["--quiet", "--cache", "cache", "--frames", f"{self.done + 1}-{self.exported.frames}"]
            options += [word for pattern in self.patterns() for word in ("-o", pattern)]
            options += ["--device", "gpu"] if on_gpu else []
            with (self.folder / "log").open("wb") as log:
                self.process = start_program("run", export.SCENE_FILE, *options, cwd=self.folder, stderr=log)


running: Bake | None = None
message = ""  # why the last one failed


def remove_frames(folder: Path) -> None:
    (folder / "baked").unlink(missing_ok=True)
    shutil.rmtree(folder / "cache", ignore_errors=True)
    for pattern in (results.VOLUMES, results.POINTS):
        for path in folder.glob(pattern.replace("####", "[0-9]*")):
            path.unlink()


def start(scene: Any) -> list[str]:
    """Goes on from the last whole frame, if nothing has changed. Returns the warnings."""
    global running, message
    cancel()
    message = ""
    folder = folder_of(scene)
    made = Bake(scene.name, folder, export.write_scene(scene, folder))
    made.start(scene.wick.use_gpu)
    running = made
    if not bpy.app.timers.is_registered(poll):
        bpy.app.timers.register(poll)
    return made.exported.warnings


def finish(bake: Bake) -> None:
    global running, message
    running = None
    bake.count_frames()
    if bake.done == bake.exported.frames:
        shutil.rmtree(bake.folder / "cache", ignore_errors=True)
    elif bake.process and not message:
        message = (bake.folder / "log").read_text("utf-8", "replace").strip() or "Wick has stopped"
    scene = bpy.data.scenes.get(bake.scene_name)
    if scene and bake.done > 0:
        results.show(scene, bake.folder, bake.exported)


def poll() -> float | None:
    if running and (running.process is None or running.process.poll() is not None):
        finish(running)
    elif running:
        running.count_frames()
        running.prune_cache()
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
    return POLL_SECONDS if running else None


def wait() -> None:
    """For scripts, in which no timer runs."""
    while poll() and running and running.process:
        try:
            running.process.wait(POLL_SECONDS)
        except subprocess.TimeoutExpired:
            continue


@atexit.register
def stop_program() -> None:
    if running and running.process:
        # Windows can only end it. That loses no frame, since each appears whole.
        running.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        running.process.wait()


@bpy.app.handlers.persistent  # type: ignore[misc]
def cancel(*_: object) -> None:
    """The frames so far are kept and shown."""
    global message
    stop_program()
    if running:
        message = "Cancelled. Bake goes on from here"
        finish(running)
