-- The world that an export's Lua runs in. Its tables hold nothing themselves: each read and write
-- is a question to the host, so that all that a script changes is in the state, and is saved.

local is_exhausted, charge, charge_search = ...
local ask, conversation
local load, pcall, setmetatable, rep, pack, unpack = load, pcall, setmetatable, string.rep, table.pack, table.unpack

local function is_scalar(value)
  local kind = type(value)
  return kind == "nil" or kind == "boolean" or kind == "number" or kind == "string"
end

-- For each table of the host's: how to list its keys, and which followed which when it last did.
local listers, orders = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
local FIRST = {}

local function any_next(target, key)
  if not listers[target] then return next(target, key) end
  if key == nil or not orders[target] then
    local order, last = {}, FIRST
    for _, listed in ipairs(listers[target]()) do order[last], last = listed, listed end
    orders[target] = order
  end
  if key == nil then key = FIRST end
  repeat key = orders[target][key] until key == nil or target[key] ~= nil
  if key ~= nil then return key, target[key] end
end

local function any_pairs(target) return any_next, target, nil end

local function proxy(get, set, keys)
  local target = setmetatable({}, {
    __index = function(_, key) return get(key) end,
    __newindex = function(_, key, value) set(key, value) end,
    __metatable = false,
  })
  listers[target] = keys
  return target
end

local function keys_of(...)
  local question = pack(...)
  return function() return ask("keys", unpack(question, 1, question.n)) end
end

-- Records are made once, so that two lookups of one actor are equal.
local records, paths = {}, {}

local function record(kind, name, get, set)
  local path = kind .. "/" .. name
  if not records[path] then
    records[path] = proxy(get, set, keys_of(kind, name))
    paths[records[path]] = path
  end
  return records[path]
end

local function dialog(id)
  return proxy(function(entry)
    entry = math.tointeger(entry)
    local node = entry and id .. ":" .. entry
    if not (node and ask("status", node)) then return nil end
    return record("Dialog", node, function(field)
      if field == "SimStatus" then return ask("status", node) end
      return ask("field", "Dialog", node, field)
    end, function(field, value)
      if field == "SimStatus" then return ask("mark", node, value) end
      ask("put", "Dialog", node, field, value)
    end)
  end, function() error("an entry cannot be replaced", 3) end, keys_of("Entries", id))
end

local function assets(kind)
  return proxy(function(name)
    if name == nil or not ask("exists", kind, name) then return nil end
    name = math.type(name) and math.tointeger(name) or name
    return record(kind, name, function(field)
      if kind == "Conversation" and field == "Dialog" then return dialog(name) end
      return ask("field", kind, name, field)
    end, function(field, value) ask("put", kind, name, field, value) end)
  end, function(name, fields)
    ask("put", kind, name, "", true)
    for field, value in any_pairs(fields) do ask("put", kind, name, field, value) end
  end, keys_of(kind))
end

local function between(one, other)
  return (paths[one] or error("the first argument is no actor, item or location", 3))
    .. "|" .. (paths[other] or error("the second argument is no actor, item or location", 3))
end

local function relationship(one, other, kind)
  return ask("field", "Relationship", between(one, other), kind) or 0
end

local function set_relationship(one, other, kind, amount)
  ask("put", "Relationship", between(one, other), kind, amount)
end

-- Running out of operations is an error that no script can catch.
local function protected(...)
  local results = pack(pcall(...))
  if is_exhausted() then error(results[2], 0) end
  return unpack(results, 1, results.n)
end

-- These loop in C, where operations are not counted.
string.dump = nil
table.move = nil
function string.rep(text, times, separator)
  if #tostring(text) + #tostring(separator or "") == 0 then return "" end
  return rep(text, times, separator)
end

-- These loop in C too, so they pay for their steps first. Wrong arguments are left for them to refuse.
local find, match, gmatch, gsub, tointeger = string.find, string.match, string.gmatch, string.gsub, math.tointeger
local max, EVERY = math.max, math.maxinteger

local function as_text(value)
  return type(value) == "number" and tostring(value) or type(value) == "string" and value
end

local function pay_for_search(text, pattern, start, matches, replacement, may_anchor)
  text, pattern, start, matches = as_text(text), as_text(pattern), tointeger(start or 1), tointeger(matches)
  if not (text and pattern and start and matches) then return end
  if start < 0 then start = #text + start + 1 end
  charge_search(text, pattern, max(start, 1) - 1, max(matches, 0), #(as_text(replacement) or ""), may_anchor)
end

function string.find(text, pattern, start, is_plain)
  local literal = as_text(pattern)
  if literal and (is_plain or not find(literal, "[%^$*+?.([%%-]")) then
    charge(#literal)
    pay_for_search(text, (gsub(literal, "%p", "%%%0")), start, 1, nil, false)
  else
    pay_for_search(text, pattern, start, 1, nil, true)
  end
  return find(text, pattern, start, is_plain)
end

function string.match(text, pattern, start)
  pay_for_search(text, pattern, start, 1, nil, true)
  return match(text, pattern, start)
end

function string.gmatch(text, pattern, start)
  pay_for_search(text, pattern, start, EVERY, nil, false)
  local step = gmatch(text, pattern, start)
  -- Once it has run out, each further call would search the tail again.
  local function once(first, ...)
    if first == nil then step = function() end end
    return first, ...
  end
  return function() return once(step()) end
end

function string.gsub(text, pattern, replacement, count)
  pay_for_search(text, pattern, 1, count or EVERY, replacement, true)
  return gsub(text, pattern, replacement, count)
end

-- A table with holes can claim any length, and these would walk all of it.
for name, position in pairs({ insert = 3, remove = 2, sort = 1 }) do
  local native = table[name]
  table[name] = function(...)
    if select("#", ...) >= position and type((...)) == "table" then charge(#(...)) end
    return native(...)
  end
end

-- Lua 5.1 has these.
function math.pow(base, power) return base ^ power end
function table.getn(list) return #list end

function math.randomseed() end
function math.random(low, high)
  if not low then return ask("random") end
  if not high then low, high = 1, low end
  return ask("random", low, high)
end

local defined = {
  assert = assert, error = error, ipairs = ipairs, next = any_next, pairs = any_pairs, select = select,
  tonumber = tonumber, tostring = tostring, type = type, unpack = unpack,
  math = math, string = string, table = table, utf8 = utf8,
  pcall = protected,
  print = function() end,

  Variable = proxy(function(name) return ask("get", name) end, function(name, value) ask("set", name, value) end, keys_of("Variable")),
  Actor = assets("Actor"), Item = assets("Item"), Quest = assets("Item"), Location = assets("Location"),
  Conversation = assets("Conversation"),

  GetStatus = function(one, other) return ask("field", "Status", between(one, other), "") or "" end,
  SetStatus = function(one, other, status) ask("put", "Status", between(one, other), "", status) end,
  GetRelationship = relationship,
  SetRelationship = set_relationship,
  IncRelationship = function(one, other, kind, amount) set_relationship(one, other, kind, relationship(one, other, kind) + amount) end,
  DecRelationship = function(one, other, kind, amount) set_relationship(one, other, kind, relationship(one, other, kind) - amount) end,
}

-- A global that is a plain value is part of the state. Functions and tables live here, where
-- going back cannot undo what happens to them, so the host hears of each use.
local kept = {}
local globals = proxy(function(name)
  if name == "Dialog" and conversation then return dialog(conversation) end
  if kept[name] then ask("keeps", name) end
  if defined[name] ~= nil then return defined[name] end
  local stored = ask("field", "Global", "", name)
  if stored ~= nil then return stored end
  if ask("callable", name) then return function(...) return ask("call", name, ...) end end
end, function(name, value)
  if kept[name] or not is_scalar(value) then ask("keeps", name) end
  kept[name] = not is_scalar(value) or nil
  if is_scalar(value) then
    defined[name] = nil
    ask("put", "Global", "", name, value)
  else
    defined[name] = value
  end
end)

local compiled = setmetatable({}, { __mode = "v" })

return function(chunk, host, current, entry)
  ask, conversation, defined.thisID = host, current, entry
  local run = compiled[chunk] or assert(load(chunk, "=Lua", "t", globals))
  compiled[chunk] = run
  return not not run()
end
