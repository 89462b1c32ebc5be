"""The commands on stored results: `verify`, `bundle`, `rebuild` and `prune`."""

from pathlib import Path

from foldwise.audit.layout import lock_results
from foldwise.errors import FoldwiseError
from foldwise.files import discard
from foldwise.study.jobs import RESULTS, slug


def verify(study: str, refit: str) -> None:
    from foldwise.audit.verify import verify

    if refit != "all" and not refit.isdecimal():
        raise FoldwiseError(f"--refit takes a number of folds or `all`, not {refit!r}.")
    if faults := verify(study, None if refit == "all" else int(refit), print):
        raise FoldwiseError("\n".join([f"{study} does not verify:", *(f"  {fault}" for fault in faults)]))
    print(f"{study} verifies.")


def bundle(study: str, output: Path | None) -> None:
    from foldwise.audit.bundle import write_bundle

    if output and output.exists():
        raise FoldwiseError(f"{output} exists already; give another name.")
    output = output or RESULTS / "bundles" / f"{slug(Path(study).stem)}.zip"
    write_bundle(study, output)
    print(
        f"Wrote {output}. It holds the labels and predictions, but no features. To open it: foldwise rebuild {output}"
    )


def rebuild(bundle: Path, output: Path | None) -> None:
    from foldwise.audit.bundle import rebuild

    output = output or Path(f"{bundle.stem}-rebuilt")
    print(f"{rebuild(bundle, output).rstrip()}\nReport: {output / 'report.html'}")


def prune(yes: bool) -> None:
    from foldwise.audit.prune import size_of, unused

    if not RESULTS.is_dir():
        raise FoldwiseError("There is no results folder here.")
    lock = lock_results()
    paths = unused()
    total = f"{len(paths)} unused files and folders, {sum(map(size_of, paths)) / 1e6:,.1f} MB"
    for path in paths:
        print(path)
        if yes:
            discard(path)
    lock.release()
    print(f"Deleted {total}." if yes else f"{total}." + " Add --yes to delete them." * bool(paths))
