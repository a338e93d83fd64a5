fn tide() { "out" }
