//! What a debugger asks of a running director.
