"""How the warm parent and its kernels are started: this interpreter, and no secrets."""

import os
import site
import sys
from pathlib import Path
from typing import Any

import platformdirs

import course

# For Popen. Ctrl-C is for the grader alone, which then clears up in order.
APART: dict[str, Any] = (
    {"creationflags": 0x200}  # CREATE_NEW_PROCESS_GROUP
    if sys.platform == "win32"
    else {"start_new_session": True}
)
_INHERITED = """LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH PYTHONHOME
    SYSTEMROOT SYSTEMDRIVE WINDIR PATHEXT COMSPEC APPDATA LOCALAPPDATA PROGRAMDATA USERNAME
    PROCESSOR_ARCHITECTURE"""
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "LOKY_MAX_CPU_COUNT",
)


def command(module: str, *arguments: str) -> list[str]:
    """Call a module's `main`, with the current folder left off the import path."""
    root = str(Path(course.__file__).parent.parent)
    code = f"import sys; sys.path.append({root!r}); from {module} import main; main(*sys.argv[1:])"
    return [sys.executable, "-P", "-c", code, *arguments]


def variables(home: Path) -> dict[str, str]:
    python_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return {
        **{name: os.environ[name] for name in _INHERITED.split() if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        **home_variables(home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in python_path if entry),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # The order of a set is the same at every regrade.
        "PYTHONBREAKPOINT": "0",
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Kept between runs: listing the fonts takes seconds.
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("classifier-course") / "matplotlib"),
        "JOBLIB_MULTIPROCESSING": "0",  # Any n_jobs works, on the submission's one core.
        "JE_ARROW_MALLOC_CONF": "background_thread:false",  # A thread would rule out forking.
        "CUDA_VISIBLE_DEVICES": "-1",
        "TF_CPP_MIN_LOG_LEVEL": "3",
        "PIP_NO_INDEX": "1",
    }


def home_variables(home: Path) -> dict[str, str]:
    names = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR")
    return dict.fromkeys(names, str(home))
