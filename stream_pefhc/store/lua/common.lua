-- Every read and write of a stream's state, each one atomic. docs/architecture.md lists the keys.
-- The files of this folder are one script, joined in the order that shared.py gives.
--
-- ARGV: operation, the caller's view of the state as JSON, the operation's JSON argument, then
-- any raw values. Users' ids and texts are only ever values, never parts of a key's name.

local call = redis.call
local prefix = string.sub(KEYS[1], 1, -#'meta' - 1)
local META, LOG, DECISIONS = KEYS[1], prefix .. 'log', prefix .. 'decisions'
local VERBS, GROUPS, CHANGED = prefix .. 'verbs', prefix .. 'groups', prefix .. 'changed'
local PARENTS, LINKS, HIERARCHY = prefix .. 'parents', prefix .. 'links', prefix .. 'hierarchy'
local HOLDS, UNSENT = prefix .. 'holds', prefix .. 'unsent'
local LEASE, SERVED, ANALYSIS = prefix .. 'lease', prefix .. 'served', prefix .. 'analysis:'
local STEPS, TOUCHED = prefix .. 'story:steps', prefix .. 'story:touched'
local PASTS, PAST_IDS, NAMED = prefix .. 'story:pasts', prefix .. 'story:ids', prefix .. 'story:named'
local RETIRED, ORPHANED, ADOPTIVE = prefix .. 'retired', prefix .. 'orphaned', prefix .. 'adoptive'
local FOR_WORKERS, FOR_GUESTS = prefix .. 'notices:workers', prefix .. 'notices:guests'
local ORIGINALS = prefix .. 'originals'
local RUNS, UNTOLD, ALIVE = prefix .. 'runs', prefix .. 'run:untold:', prefix .. 'run:alive:'
local STAMP = 8 -- each entry starts with the random stamp of the append that wrote it
local READS = {read = true, decisions = true, unsent = true, roots = true, regrouped = true,
  outbox = true, groups = true, steps = true, story_marks = true, pasts = true,
  pasts_naming = true, originals = true, orphaned = true, notices = true, runs = true}
local TRIM = 50000 -- the most entries dropped in one call, so that no client waits long

local seen, argument = cjson.decode(ARGV[2]), cjson.decode(ARGV[3])
local meta = call('HMGET', META, 'epoch', 'version', 'head', 'floor', 'regroupings', 'fence')
local version, head, floor = tonumber(meta[2]), tonumber(meta[3]), tonumber(meta[4])
local regroupings, fence = tonumber(meta[5]), tonumber(meta[6])

if not meta[1] then
  return redis.error_reply('DIVERGED Redis has come back empty')
elseif meta[1] ~= seen.epoch then
  return redis.error_reply('DIVERGED the state in Redis was emptied or replaced')
elseif version < seen.version or (seen.last >= floor
    and string.sub(call('HGET', LOG, seen.last) or '', 1, STAMP) ~= seen.stamp) then
  return redis.error_reply('DIVERGED Redis has come back without its latest writes')
end

local function begin()
  version = call('HINCRBY', META, 'version', 1)
end

local function fields(key, numbers)
  local found = {}
  for i, number in ipairs(numbers) do found[i] = call('HGET', key, number) end
  return found
end

local function root(group)
  local parent = call('HGET', PARENTS, group)
  while parent do
    group = tonumber(parent)
    parent = call('HGET', PARENTS, group)
  end
  return group
end

local function join(group, members)
  if group < floor then return end
  if members ~= '' then
    call('APPEND', prefix .. 'group:' .. group, members)
    if call('ZSCORE', RETIRED, group) then call('ZADD', ORPHANED, group, group) end
  end
  call('ZADD', GROUPS, group, group)
  call('ZADD', CHANGED, version, group)
end

local function touch(group)
  if call('ZSCORE', GROUPS, group) then call('ZADD', CHANGED, version, group) end
end

local function members(groups)
  local found = {}
  for i, group in ipairs(groups) do
    found[i] = {group, call('GET', prefix .. 'group:' .. group) or ''}
  end
  return found
end

-- Eq. 4.1: each main verb carries an equal share of its sentence.
local function assign(number, labels)
  local shares = {}
  for _, label in ipairs(labels) do shares[label] = (shares[label] or 0) + 1 / #labels end
  for label, share in pairs(shares) do
    call('ZADD', prefix .. 'verb:' .. label, number, string.format('%d:%.4g', number, share))
    call('ZADD', VERBS, 'LT', number, label)
  end
end

local function trim_verb(label, low, high)
  local key = prefix .. 'verb:' .. label
  call('ZREMRANGEBYSCORE', key, low, high)
  local lowest = call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]
  if lowest then call('ZADD', VERBS, lowest, label) else call('ZREM', VERBS, label) end
end

local function trim(to)
  local below = '(' .. to
  for number = floor, to - 1 do
    call('HDEL', LOG, number)
    call('HDEL', DECISIONS, number)
  end
  if call('EXISTS', TOUCHED) == 1 then
    for number = floor, to - 1 do call('ZREM', TOUCHED, number) end
  end
  call('ZREMRANGEBYSCORE', STEPS, 0, to)
  for _, key in ipairs({PARENTS, ORIGINALS}) do
    if call('EXISTS', key) == 1 then
      for number = floor, to - 1 do call('HDEL', key, number) end
    end
  end
  for _, label in ipairs(call('ZRANGEBYSCORE', VERBS, 0, below)) do trim_verb(label, 0, below) end
  for _, group in ipairs(call('ZRANGEBYSCORE', GROUPS, 0, below)) do
    call('DEL', prefix .. 'group:' .. group)
    call('ZREM', CHANGED, group)
  end
  for _, key in ipairs({GROUPS, UNSENT, RETIRED, ORPHANED, ADOPTIVE, FOR_WORKERS, FOR_GUESTS}) do
    call('ZREMRANGEBYSCORE', key, 0, below)
  end
  call('HSET', META, 'floor', to)
  floor = to
end

local operations = {}
