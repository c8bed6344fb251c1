"""With a numba that one of our hooks does not take on, nothing is compiled, and one error says so."""

import inspect
import operator
import subprocess
import sys
import textwrap

import numba
import pytest
from llvmlite import ir
from numba.core import caching, callconv, codegen, compiler, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.typing import context

from oddsmith_sim.compiler import guards, hooks, kernel, linking
from oddsmith_sim.compiler.passes import lowering as ours
from oddsmith_sim.compiler.passes import pipeline
from oddsmith_sim.compiler.record_types import TEXT
from simulators.compiler import games


@pytest.fixture
def refused(command, tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(kernel, "_kernels", {})

    def check(problem, body="while game.score < 9: game.score += d6(game)"):
        file, _ = games.write(tmp_path, body)
        result = command("run", "toy", "--plugin", file, "--trials", 10)
        result.refused(f"cannot compile with numba {numba.__version__}", problem)
        assert "toy.py" not in result.err
        assert not list(tmp_path.glob("cache/**/*.nbc"))

    return check


@pytest.mark.parametrize("step", [typed_passes.NativeLowering, untyped_passes.InlineClosureLikes])
def test_a_pass_that_numba_has_replaced(refused, monkeypatch, step):
    successor = register_pass(True, False)(type("Successor", (step,), {"_name": f"after_{step.name()}"}))
    monkeypatch.setattr(compiler, step.__name__, successor)
    refused(f"hook into {step.__name__} did not take")


def test_a_pass_that_lowers_with_a_class_of_its_own(refused, monkeypatch):
    monkeypatch.setattr(pipeline._Lowering, "lowering_class", lowering.Lower)
    refused("hook into pre_lower did not take")


@pytest.mark.parametrize(
    "method", [name for name in vars(ours.CheckedLower) if "lower" in name and name[0] != "_"]
)
def test_a_method_that_numba_no_longer_calls(refused, monkeypatch, method):
    monkeypatch.delattr(ours.CheckedLower, method)
    refused("the engine's own rules" if method == "pre_lower" else f"hook into {method} did not take")


def test_a_cast_that_goes_round_the_context(refused, monkeypatch):
    source = textwrap.dedent(inspect.getsource(lowering.Lower.lower_assign))
    names = dict(vars(lowering))
    exec(source.replace("self.context.cast(", "type(self.context).cast(self.context, "), names)
    monkeypatch.setattr(lowering.Lower, "lower_assign", names["lower_assign"])
    refused("hook into cast did not take")


@pytest.mark.parametrize("method", ["add_ir_module", "add_linking_library"])
def test_a_library_whose_method_cannot_be_replaced(refused, monkeypatch, method):
    def set_all_but_it(library, name, value):
        if name != method:
            object.__setattr__(library, name, value)

    monkeypatch.setattr(codegen.JITCodeLibrary, "__setattr__", set_all_but_it)
    refused(f"hook into {method} did not take")


def test_a_jump_that_goes_round_the_look_for_a_halt(refused, monkeypatch):
    lower_block = lowering.Lower.lower_block

    def by_name(self, block):
        blocks = {each.name: each for each in self.function.blocks}
        detoured, self.blkmap = self.blkmap, {label: blocks[f"B{label}"] for label in self.blkmap}
        lower_block(self, block)
        self.blkmap = detoured

    monkeypatch.setattr(lowering.Lower, "lower_block", by_name)
    refused("hook into blkmap did not take")


@pytest.mark.parametrize(
    ("function", "given", "body"),
    [
        (bool, types.Optional(types.int64), "if game.rules.bonus: game.score = 1"),
        (float, types.boolean, "game.share = float(game.score > 1)"),
        (operator.not_, TEXT, "game.score = not game.rules.mode"),
    ],
)
def test_a_version_of_numbas_own_that_comes_before_ours(refused, monkeypatch, function, given, body):
    resolve = context.BaseContext.resolve_function_type

    def its_own_first(self, called, args, keywords):
        if getattr(called, "typing_key", called) is function and tuple(args) == (given,):
            return (types.float64 if function is float else types.boolean)(given)
        return resolve(self, called, args, keywords)

    monkeypatch.setattr(hooks, "_asked", hooks._asked - {(function, given)})
    monkeypatch.setattr(context.BaseContext, "resolve_function_type", its_own_first)
    refused(f"hook into {function.__name__.rstrip('_')} did not take", body)


def test_a_cache_that_is_kept_elsewhere(refused, monkeypatch, tmp_path):
    for locator in caching.CacheImpl._locator_classes:
        monkeypatch.setattr(locator, "get_cache_path", lambda _: str(tmp_path / "elsewhere"))
    refused("hook into the cache did not take")


def test_other_odds_that_a_check_fails(refused, monkeypatch):
    monkeypatch.setattr(ir.ConditionalBranch, "set_weights", lambda *_: None)
    refused("hook into branch_weights did not take")


def test_a_flag_that_is_gone(refused, monkeypatch):
    monkeypatch.setitem(pipeline._FLAGS, "check_bounds", True)
    refused("hook into the flag check_bounds did not take")


def test_another_status_for_a_failure(refused, monkeypatch):
    monkeypatch.setattr(callconv, "RETCODE_USEREXC", ir.IntType(32)(2))
    refused("hook into the status of a failure did not take")


def test_a_function_that_does_not_say_what_it_calls(refused, monkeypatch):
    monkeypatch.setattr("oddsmith_sim.compiler.passes.checks.hasattr", lambda *_: False, raising=False)
    refused("hook into typing_key did not take")


def test_a_load_that_is_written_otherwise(refused, monkeypatch):
    monkeypatch.delattr(guards._VolatileLoad, "descr")
    refused("hook into a volatile load did not take")


def test_a_name_that_is_written_otherwise(refused, monkeypatch):
    written = ir.Module.__repr__
    monkeypatch.setattr(
        ir.Module, "__repr__", lambda module: written(module).replace('@"_ZN12', '@"\\5FZN12')
    )
    refused("hook into the name of a function did not take")


def test_any_other_failure_on_the_engines_own_rules(refused, monkeypatch):
    monkeypatch.delattr(linking.compiler, "compile_ir")
    refused("the engine's own rules")


def test_a_name_that_cannot_be_imported():
    program = (
        "import numba, runpy, sys; del numba.core.lowering.Lower; "
        "sys.argv[1:] = ['run', 'vehicles']; runpy.run_module('oddsmith', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode and f"numba {numba.__version__}: cannot import name 'Lower'" in done.stderr
    assert "Traceback" not in done.stderr
