-- What the prelude needs of Lua 5.3, for a game that has chosen an older version or LuaJIT.

-- Compiled code would not count its instructions.
if jit then jit.off() end

if not math.tointeger then
  math.maxinteger = 2 ^ 53
  function math.tointeger(value)
    local number = tonumber(value)
    return number and number % 1 == 0 and number or nil
  end
  function math.type(value)
    return type(value) == "number" and (value % 1 == 0 and "integer" or "float") or nil
  end
end

if setfenv then
  table.unpack = unpack
  function table.pack(...) return { n = select("#", ...), ... } end
  function load(chunk, name, _, globals)
    local loaded, why = loadstring(chunk, name)
    return loaded and setfenv(loaded, globals), why
  end
end
