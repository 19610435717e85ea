"""Compiles the device's programs for NVIDIA and AMD. Fails on a double, a spill, or a kernel that is too large.

    check_kernels.py PROGRAMS PTXAS

PROGRAMS is the folder that write-programs fills. The table of registers is left there, in registers.md.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
MOST_LOCAL_BYTES = 27 * 1024  # leaves ROOM_FOR_ARGUMENTS of the 32 KiB that every device has
CLANG = [
    *("clang-15", "-x", "cl", "-cl-std=CL1.2", "-cl-single-precision-constant", "-cl-denorms-are-zero", "-O2", "-w"),
    *("-cl-fp32-correctly-rounded-divide-sqrt", "-nogpulib", "-I", str(SOURCE), "-S", "-o", "-"),
]


@dataclass
class Usage:
    registers: int
    spilled: int  # bytes for each thread
    private: int  # the same, of arrays and stack
    local: int  # bytes for each work-group


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout[-4000:])
    return done.stdout


def most_registers(program: Path) -> int:
    found = re.search(r"WK_MOST_REGISTERS (\d+)", program.read_text())
    return int(found[1]) if found else 255


def assembly(program: Path, target: str, chip: str, builtins: str) -> str:
    library = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"/usr/lib/clc/{builtins}.bc"]
    text = run(*CLANG, "-target", target, chip, *library, program)
    if re.search(r"[._]f64\b", text):
        sys.exit(f"{program.name} computes with doubles on {target}")
    return text


def on_nvidia(program: Path, ptxas: str) -> dict[str, Usage]:
    ptx = program.with_suffix(".ptx")
    ptx.write_text(assembly(program, "nvptx64-nvidia-nvcl", "-march=sm_86", "nvptx64--nvidiacl"))
    kernels = {}
    said = run(ptxas, "-v", "-arch=sm_86", f"-maxrregcount={most_registers(program)}", "-o", os.devnull, ptx)
    for part in said.split("Compiling entry function '")[1:]:
        frames = [(int(a), int(b)) for a, b in re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill stores", part)]
        [registers] = re.findall(r"Used (\d+) registers", part)
        local = sum(map(int, re.findall(r"(\d+) bytes smem", part)))
        kernels[part.split("'")[0]] = Usage(int(registers), sum(spill for _, spill in frames), frames[0][0], local)
    return kernels


def on_amd(program: Path) -> dict[str, Usage]:
    text = assembly(program, "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "amdgcn--amdhsa")
    kernels = {}
    for part in text.split("  - .args:")[1:]:
        facts = dict(re.findall(r"(?m)^    \.(\w+): +(\w+)$", part))
        kernels[facts["name"]] = Usage(
            int(facts["vgpr_count"]),
            4 * int(facts["vgpr_spill_count"]),
            int(facts["private_segment_fixed_size"]),
            int(facts["group_segment_fixed_size"]),
        )
    return kernels


def check(program: Path, ptxas: str) -> tuple[list[str], list[str]]:
    """Returns the program's rows of the table, and its faults."""
    file = re.findall(r'#include "(.*)"', program.read_text())[-1]
    nvidia, amd = on_nvidia(program, ptxas), on_amd(program)
    rows, faults = [], [] if nvidia and nvidia.keys() == amd.keys() else [f"{file}: the kernels were not found"]
    for name in sorted(nvidia.keys() & amd.keys()):
        both = {"NVIDIA": nvidia[name], "AMD": amd[name]}
        cells = [str(number) for usage in both.values() for number in (usage.registers, usage.private)]
        rows.append(f"| {file} | {name} | {' | '.join(cells)} |")
        for maker, usage in both.items():
            if usage.spilled > 0:
                faults.append(f"{file}: {name} spills {usage.spilled} bytes on {maker}")
            if usage.local > MOST_LOCAL_BYTES:
                faults.append(f"{file}: {name} needs {usage.local} bytes of local memory on {maker}")
            if usage.registers > most_registers(program):
                faults.append(f"{file}: {name} needs {usage.registers} registers on {maker}")
    return rows, faults


def main(folder: Path, ptxas: str) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda program: check(program, ptxas), sorted(folder.glob("*.cl"))))
    head = ["| File | Kernel | NVIDIA registers | Private bytes | AMD registers | Private bytes |", "|---" * 6 + "|"]
    (folder / "registers.md").write_text("\n".join(head + sorted(row for rows, _ in results for row in rows)) + "\n")
    found = [fault for _, faults in results for fault in faults]
    if found or not results:
        sys.exit("\n".join(found) or "no programs")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
