"""Move C and C++ code from LLVM's typed-pointer APIs to opaque pointers.

The command line is the public interface. Every Python module is internal.
"""

__version__ = "0.1.0"
