package python

import "strings"

// isPredeclared reports whether a module may use a name that it neither defines nor imports.
func isPredeclared(name string) bool {
	return strings.HasPrefix(name, "__") || strings.Contains(builtinNames, " "+name+" ")
}

// builtinNames holds those of Python 2 and of notebooks too.
const builtinNames = " " +
	"ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError " +
	"BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError " +
	"ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception " +
	"ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError " +
	"ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError " +
	"KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented " +
	"NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError " +
	"PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning " +
	"StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True " +
	"TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError " +
	"UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError abs aiter all anext any ascii " +
	"basestring bin bool breakpoint bytearray bytes callable chr classmethod cmp compile complex copyright credits " +
	"delattr dict dir display divmod enumerate eval exec exit filter float format frozenset get_ipython getattr " +
	"globals hasattr hash help hex id input int isinstance issubclass iter len license list locals long map max " +
	"memoryview min next object oct open ord pow print property quit range raw_input reduce repr reveal_type reversed " +
	"round set setattr slice sorted staticmethod str sum super tuple type unichr unicode vars xrange zip "
