"""Imports go one way, with no circle. Those inside functions, and for type checkers, count too."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict

import pytest

from support.places import ROOT

# Each may import only those before it.
SIMULATORS = "errors names wording rules dice scenario house tactics compiler engine games"
ANALYSIS = "errors stats render io execution suites analyses views studies reporting charts starter notebook"
LAYERS = [
    *(f"oddsmith_sim.{name}" for name in SIMULATORS.split()),
    *(f"oddsmith.{name}" for name in ANALYSIS.split()),
    *("oddsmith.testing", "oddsmith", "oddsmith.cli", "oddsmith.__main__"),
]
FILES = {
    ".".join(file.relative_to(ROOT / root).with_suffix("").parts).removesuffix(".__init__"): file
    for root in ("simulators", "analysis")
    for file in sorted((ROOT / root).rglob("*.py"))
}
TREES = {module: ast.parse(file.read_text("utf-8")) for module, file in FILES.items()}


def imports_in(module, tree, is_package=False):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = module.rsplit(".", node.level - is_package)[0] if node.level else None
            source = ".".join(filter(None, [above, node.module]))
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in FILES else source


IMPORTS = {name: set(imports_in(name, TREES[name], file.stem == "__init__")) for name, file in FILES.items()}
EDGES = [(module, other) for module, others in IMPORTS.items() for other in sorted(others)]
OURS = [(module, other) for module, other in EDGES if other in FILES]


def layer(module):
    return ".".join(module.split(".")[:2])


def test_every_kind_of_import_is_seen():
    code = "def late():\n    from ..io import files\nif TYPING:\n    from .lab import Lab\nimport numba"
    found = set(imports_in("oddsmith.analyses.new", ast.parse(code)))
    assert found == {"oddsmith.io.files", "oddsmith.analyses.lab", "numba"}
    assert ("oddsmith.analyses.sweep", "oddsmith.analyses.sweep.chart") in OURS


def test_every_module_is_in_a_layer():
    assert {layer(module) for module in FILES} == {*LAYERS, "oddsmith_sim"}


def test_imports_go_down_the_layers():
    assert [edge for edge in OURS if LAYERS.index(layer(edge[1])) > LAYERS.index(layer(edge[0]))] == []


def test_there_is_no_circle():
    order = graphlib.TopologicalSorter({module: others & FILES.keys() for module, others in IMPORTS.items()})
    assert set(order.static_order()) == set(FILES)


def test_the_simulators_packages_are_used_through_their_front_doors():
    inside = [(a, b) for a, b in OURS if b.startswith("oddsmith_sim.") and layer(a) != layer(b) != b]
    assert [(a, b) for a, b in inside if layer(b) != "oddsmith_sim.games"] == []


def test_a_built_in_game_has_only_what_a_designers_has():
    used = {layer(other) for module, other in OURS if layer(module) == "oddsmith_sim.games"}
    assert used <= {"oddsmith_sim.games", "oddsmith_sim.engine", "oddsmith_sim.wording"}


def test_only_a_study_knows_a_game_and_nothing_knows_a_study():
    knowing = {layer(module) for module, other in OURS if layer(other) == "oddsmith_sim.games"}
    assert knowing == {"oddsmith_sim.games", "oddsmith.studies"}
    knowing = {layer(module) for module, other in OURS if layer(other) == "oddsmith.studies"}
    assert knowing == {"oddsmith.studies"}


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("numba", "oddsmith_sim.compiler"),
        ("llvmlite", "oddsmith_sim.compiler"),
        ("pandas", "oddsmith."),
        ("matplotlib", "oddsmith."),
        ("scipy", "oddsmith."),
    ],
)
def test_a_library_stays_in_its_place(library, home):
    users = [module for module, other in EDGES if other.partition(".")[0] == library]
    assert users and [module for module in users if not module.startswith(home)] == []


def test_no_two_classes_share_a_name():
    """Each game, and each game's study, has words of its own."""
    homes = defaultdict(list)
    for module, tree in TREES.items():
        if layer(module) not in ("oddsmith_sim.games", "oddsmith.studies"):
            for node in tree.body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_nothing_slow_is_imported_before_it_is_needed():
    code = (
        "import sys; from oddsmith import cli; cli.call(['--help']); "
        "print([name for name in ('matplotlib', 'numba', 'distributed') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").endswith("[]\n")
