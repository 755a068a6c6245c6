"""`make methods` runs this, to bring the table of method ids up to date with the code.

It runs the golden studies twice: with the code of the last commit that changed the table, and with
the working tree's. Each stage of the second run gets the inputs of the first. A method whose code
has changed keeps its id only if all its outputs are the same.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from methods import golden
from projects import ROOT, write_yaml

from readscale.pipeline.fingerprints import digest, table_digest
from readscale.pipeline.methods import METHODS, TABLE, method_digest
from readscale.pipeline.store import MODELS, TABLES

TABLE_IN_REPOSITORY = "src/readscale/pipeline/methods.json"
OUTPUTS = {"prepare": "data/corpora", "train": "models/trained"}
OUTPUTS |= {"score": "data/surprisal", "fit": "data/results"}
COMMAND = "from readscale.cli import main; main()"
CHECK_TABLE = """from readscale.pipeline.methods import method_digest, read_table
assert all(method_digest(name) == entry["digest"] for name, entry in read_table().items())"""


def run(code, root, *arguments):
    environment = os.environ | {"PYTHONPATH": str(code / "src"), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def run_stage(code, root, *names):
    done = run(code, root, "-c", COMMAND, "stage", *names)
    if done.returncode:
        sys.exit(f"A golden study failed at {'@'.join(names)} with {code.name}:\n{done.stderr}")


def names_in(root, stage):
    return [path.stem for path in sorted(root.glob(f"data/plan/{stage}/*.json"))]


def artifacts_in(root, stage):
    """Read a stage's outputs, as the stored artifact and a digest of its values by path."""
    artifacts = {}
    for path in (root / OUTPUTS[stage]).rglob("*.parquet"):
        stored = TABLES.read(path)
        artifacts[path.relative_to(root)] = (
            stored,
            digest(table_digest(stored.table), stored.record),
        )
    for manifest in (root / OUTPUTS[stage]).rglob("training.json"):
        stored = MODELS.read(manifest.parent)
        artifacts[manifest.parent.relative_to(root)] = stored, stored.checksum
    return artifacts


def compare_outputs(old_code, new_code, folder, edited, studies=golden.STUDIES):
    """For each edited method that the studies run, list the outputs whose values have changed."""
    differing = {}
    for study, stages in studies.items():
        compared = [stage for stage in stages if any(m.startswith(f"{stage}/") for m in edited)]
        if not compared:
            continue
        print(f"Running {study.__name__}", flush=True)
        before, after = folder / f"{study.__name__}-before", folder / f"{study.__name__}-after"
        write_yaml(before / "params.yaml", study(before))
        if run(old_code, before, "-c", COMMAND, "stage", "plan").returncode:
            print(f"  Left out, since {old_code.name} lacks some of its settings.", flush=True)
            run_stage(new_code, before, "plan")
            continue
        for stage in stages[: stages.index(compared[-1]) + 1]:
            for name in names_in(before, stage):
                run_stage(old_code, before, stage, name)
        shutil.copytree(before, after)
        run_stage(new_code, after, "plan")
        for stage in compared:
            for name in names_in(after, stage):
                run_stage(new_code, after, stage, name)
            expected = artifacts_in(before, stage)
            for path, (stored, values) in artifacts_in(after, stage).items():
                if stored.origin and stored.origin.method in edited:
                    changed = path not in expected or expected[path][1] != values
                    differing.setdefault(stored.origin.method, []).extend([path] * changed)
            shutil.rmtree(after / OUTPUTS[stage])
            shutil.copytree(before / OUTPUTS[stage], after / OUTPUTS[stage])
    return differing


def updated(table, digests, differing, forced, ask):
    """Make the new table. `ask` gives the reason why a method's values have changed."""
    entries = {}
    for method, current in digests.items():
        entry = table.get(method, {"digest": "", "ids": []})
        ids = list(entry["ids"])
        is_edited = entry["digest"] != current
        if not ids:
            ids.append({"id": current, "reason": "its first version"})
        elif method in forced or (is_edited and differing.get(method) != []):
            # The earlier id is part of the new one, so that no id can ever come back.
            ids.append({"id": digest(ids[-1]["id"], current), "reason": ask(method)})
        entries[method] = {"digest": current, "ids": ids}
    return entries


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reason", help="why values changed, as users will read it")
    parser.add_argument("--changed", nargs="*", default=[], choices=METHODS, help="force new ids")
    parser.add_argument("--against", help="a commit whose code and table agree")
    given = parser.parse_args()
    log = ["git", "log", "-1", "--format=%h", "--", TABLE_IN_REPOSITORY]
    commit = given.against or subprocess.check_output(log, cwd=ROOT, text=True).strip()
    digests = {method: method_digest(method) for method in METHODS}

    with tempfile.TemporaryDirectory() as name:
        old_code, new_code = golden.extract(commit, Path(name, commit)), Path(name, "your edits")
        if run(old_code, name, "-c", CHECK_TABLE).returncode:
            sys.exit(f"The table of {commit} is behind its code. Give AGAINST=another commit.")
        table = json.loads((old_code / TABLE_IN_REPOSITORY).read_bytes())
        shutil.copytree(ROOT / "src", new_code / "src")
        shutil.copyfile(old_code / TABLE_IN_REPOSITORY, new_code / TABLE_IN_REPOSITORY)
        edited = {m for m in table.keys() & digests if table[m]["digest"] != digests[m]}
        differing = compare_outputs(old_code, new_code, Path(name), edited - set(given.changed))

    def ask(method):
        paths = differing.get(method)
        evidence = f"{len(paths)} outputs differ, such as {paths[0]}" if paths else "none compared"
        print(f"{method} gets a new id, so users will compute it again ({evidence}).")
        reason = given.reason or (
            input("Why have its values changed? ") if sys.stdin.isatty() else ""
        )
        return reason.strip() or sys.exit('Nothing was written. Give REASON="why they changed".')

    entries = updated(table, digests, differing, given.changed, ask)
    TABLE.write_text(json.dumps(entries, indent=1, ensure_ascii=False) + "\n", "utf-8")
    kept = sorted(method for method in edited if entries[method]["ids"] == table[method]["ids"])
    print(f"Edited, with the same outputs and so the same id: {', '.join(kept) or 'none'}.")
    print(f"Commit {TABLE_IN_REPOSITORY} together with the code.")


if __name__ == "__main__":
    main()
