import shutil
import subprocess
import sys
from types import SimpleNamespace

from project import BIN

from foldwise.study.settings import PIPELINE
from foldwise.workflow import engine

SNAKEFILE = """
import os
from foldwise.workflow import engine

onstart:
    print("limited", workflow.scheduler.job_rate_limiter is not None)
    engine.lift_rate_limit(workflow)
    open("main.pid", "w").write(str(os.getpid()))

rule probe:
    run:
        print("limited", workflow.scheduler.job_rate_limiter is not None)
        print("same process", open("main.pid").read() == str(os.getpid()))
"""


def test_jobs_run_in_the_main_process_with_no_rate_limit(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    shutil.copytree(PIPELINE / "profiles/default", tmp_path / "profiles/default")
    done = subprocess.run([BIN / "snakemake", "probe", "--cores", "1"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["limited True", "limited False", "same process True"]


def test_a_cluster_keeps_its_rate_limit():
    workflow = SimpleNamespace(local_exec=False, scheduler=SimpleNamespace(job_rate_limiter="kept"))
    engine.lift_rate_limit(workflow)
    assert workflow.scheduler.job_rate_limiter == "kept"


def test_planning_imports_nothing_heavy():
    code = "import sys, foldwise.workflow.pipeline; print({'numba', 'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
