"""Kernels as machine code. This is the only module that imports numba.

Numba would optimise each function and generate its code, and do both again in each of its callers.
Here a function that a kernel calls is only translated, and the whole is finished once.
"""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import binding, ir
from numba.core import caching, codegen, compiler, compiler_lock, registry, targetconfig, types
from numba.core.typed_passes import NopythonRewrites
from numba.extending import lower_builtin, type_callable

from stream_pefhc.compiled.filing import CHECKED, cache_folder, shelf, writable_folder
from stream_pefhc.compiled.kernels import prefetch

config: Any = numba.config  # filled in at import, so it has no declared attributes

_SHORT = 500
"""Bytes of bytecode. A shorter function is always inlined, and of a longer one LLVM decides."""
_X86_64_V3 = ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")


def _spare_linear_algebra() -> None:
    """Numba imports all of scipy.linalg just to see whether it is there, a fifth of a short run.

    It wants it for `np.convolve` and `np.correlate`, which work without it and no kernel uses.
    """
    name = "scipy.linalg.cython_blas"
    if name not in sys.modules:
        sys.modules[name] = cast(Any, None)  # makes importing it fail at once
        try:
            importlib.import_module("numba.np.arraymath")
        finally:
            del sys.modules[name]


def _widen_generic_processor() -> None:
    """The image asks for code that fits any processor. Nearly all have AVX2, so those share one."""
    if config.CPU_NAME == "generic" and all(map(binding.get_host_cpu_features().get, _X86_64_V3)):
        config.CPU_NAME = "x86-64-v3"


_widen_generic_processor()


def _call_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    at = context.cast(builder, arguments[1], signature.args[1], types.intp)
    byte_pointer, small = ir.IntType(8).as_pointer(), ir.IntType(32)
    offset = builder.mul(at, builder.extract_value(array.strides, 0))
    address = builder.gep(builder.bitcast(array.data, byte_pointer), [offset])
    form = ir.FunctionType(ir.VoidType(), [byte_pointer, small, small, small])
    function = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], form)
    # The flags say: for reading, into every level of the cache, as data.
    builder.call(function, [address, small(0), small(3), small(1)])
    return context.get_dummy_value()


type_callable(prefetch)(lambda context: lambda array, at: types.none)
lower_builtin(prefetch, types.Array, types.Integer)(_call_prefetch)


class _Locator(caching.UserProvidedCacheLocator):
    """Files kernels by their source alone, so that a moved install finds them too."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._py_file = function.__code__.co_filename
        self._lineno = function.__code__.co_firstlineno
        self._cache_path = str(folder / shelf(self._py_file))

    def get_source_stamp(self) -> str:
        return Path(self._cache_path).name


class _Shelf(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._folder = folder
        super().__init__(function)

    def _impl_class(self, function: Callable[..., Any]) -> Any:  # type: ignore[override]
        made: Any = object.__new__(caching.CompileResultCacheImpl)
        made._locator = _Locator(function, self._folder)
        made._lineno = function.__code__.co_firstlineno
        made._filename_base = made.get_filename_base(function.__name__, sys.abiflags)
        return made

    def load(self, signature: tuple[Any, ...], context: Any) -> Any:
        """Without the imports of numba's whole library, which only compiling needs."""
        importlib.import_module("numba.core.runtime").rtsys.initialize(context)
        return self._load_overload(signature, context)


class _Part(codegen.JITCodeLibrary):
    """Code that is only ever linked into other code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(_Part):
    """A kernel that Python calls, with all its parts."""

    def _optimize_final_module(self) -> None:
        """LLVM may drop a private function's unused arguments, and an array is seven."""
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    _finalize_final_module = codegen.JITCodeLibrary._finalize_final_module


def remember_typing() -> None:
    """Numba works out the type of each `a[i]` and `a + b` many times over, a fifth of its work.

    This changes numba itself, so it is for a process that does nothing but compile.
    """
    resolve, known = types.Function.get_call_type, {}

    def get_call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
        flags = targetconfig.ConfigStack.top_or_none()
        if kws or flags is None:
            return resolve(function, context, args, kws)
        key = function, tuple(args), flags.nrt, flags.forceinline, flags.error_model
        if key not in known:
            known[key] = resolve(function, context, args, kws)
        return known[key]

    cast(Any, types.Function).get_call_type = get_call_type


class _Compiler(compiler.Compiler):
    library: type[_Part] = _Whole

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state: Any = self.state
        state.library = self.library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        """Without the pass that fuses expressions of whole arrays, which kernels do not have."""
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] is not NopythonRewrites]
        return [pipeline]


class _PartCompiler(_Compiler):
    library = _Part

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state: Any = self.state
        state.flags.no_compile = state.flags.no_cpython_wrapper = True
        result, key = super().compile_extra(function), object()
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class _Callee(registry.CPUDispatcher):
    """A kernel as other kernels see it."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile it again for each constant that it is given."""
        constants = types.IntegerLiteral | types.BooleanLiteral
        args = [types.unliteral(each) if isinstance(each, constants) else each for each in args]
        return super().get_call_template(args, kws)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


def _options(function: Callable[..., Any], allocates: bool) -> dict[str, Any]:
    return {
        "nopython": True,
        "nogil": True,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "_nrt": allocates,
        "forceinline": len(function.__code__.co_code) < _SHORT and not (allocates or CHECKED),
    }


def callee(function: Callable[..., Any], allocates: bool) -> Any:
    return _Callee(
        function, targetoptions=_options(function, allocates), pipeline_class=_PartCompiler
    )


class Entry(registry.CPUDispatcher):
    """A kernel as Python calls it. It compiles by itself for arguments of new types."""

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(
            function, targetoptions=_options(function, allocates), pipeline_class=_Compiler
        )

    def load(self, arguments: tuple[Any, ...]) -> bool:
        """Gives whether there is machine code for such arguments, without compiling."""
        return self._load(self.signature_of(arguments), cache_folder())

    def signature_of(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(map(self.typeof_pyval, arguments))

    def compile(self, signature: Any) -> Any:
        if not self._load(signature, cache_folder()):
            _spare_linear_algebra()
            self._cache = _Shelf(self.py_func, writable_folder())
        return super().compile(signature)

    def _load(self, signature: tuple[Any, ...], folder: Path) -> bool:
        with compiler_lock.global_compiler_lock:
            if signature not in self.overloads:
                try:
                    result = _Shelf(self.py_func, folder).load(signature, self.targetctx)
                except OSError:
                    return False
                if result is None:
                    return False
                self.add_overload(result)
            return True
