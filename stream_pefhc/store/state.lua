-- Every read and write of a stream's state, each one atomic. docs/architecture.md lists the keys.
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

-- `deletes` is given for entries that no source will deliver again, and lists those of that kind.
-- Each row of `revised` is the entry that a revision replaces, and whether a guest sent that.
function operations.append()
  begin()
  local first = head
  if ARGV[4] ~= '' then
    call('HSET', ANALYSIS .. argument.stamp, 'first', first, 'tokens', ARGV[4])
    call('EXPIRE', ANALYSIS .. argument.stamp, 5)
  end
  for i = 5, #ARGV do
    call('HSET', LOG, head, argument.stamp .. ARGV[i])
    if argument.deletes then call('ZADD', UNSENT, head, head) end
    head = head + 1
  end
  call('HSET', META, 'head', head)
  for _, hold in ipairs(argument.holds) do call('ZADD', HOLDS, 'LT', argument.floor, hold) end
  for _, at in ipairs(argument.deletes or {}) do call('ZADD', FOR_WORKERS, first + at, first + at) end
  for i, row in ipairs(argument.revised or {}) do
    local number, original = first + i - 1, call('HGET', ORIGINALS, row[1])
    call('ZADD', row[2] and FOR_GUESTS or FOR_WORKERS, number, number)
    if original then
      call('HSET', ORIGINALS, number, original)
      call('HDEL', ORIGINALS, row[1])
    end
  end
  if argument.run then
    call('SADD', RUNS, argument.run)
    call('APPEND', UNTOLD .. argument.run, string.format('%d %d ', first, head))
    call('SET', ALIVE .. argument.run, 1, 'PX', argument.life)
  end
  return first
end

function operations.read()
  if argument.start < floor then return false end
  local entries, analyses, last = {}, {}, nil
  for number = argument.start, math.min(head, argument.start + argument.limit) - 1 do
    local entry = call('HGET', LOG, number) or ''
    local stamp = string.sub(entry, 1, STAMP)
    entries[#entries + 1] = entry
    if stamp ~= last then
      local analysis = call('HMGET', ANALYSIS .. stamp, 'first', 'tokens')
      if analysis[1] then analyses[#analyses + 1] = analysis end
      last = stamp
    end
  end
  return {entries, analyses}
end

function operations.release()
  for _, hold in ipairs(call('ZRANGE', HOLDS, 0, -1)) do
    local source, offset = string.match(hold, '(.+):(.+)')
    if tonumber(offset) < (argument[source] or 0) then call('ZREM', HOLDS, hold) end
  end
end

function operations.decisions()
  return fields(DECISIONS, argument)
end

-- Each row is a number, its decision, the group that it joins or -1, and its verb clusters.
function operations.commit()
  local fresh, different = {}, {}
  for _, row in ipairs(argument.rows) do
    local stored = call('HGET', DECISIONS, row[1])
    if not stored then
      if row[1] >= floor then fresh[#fresh + 1] = row end
    elseif stored ~= row[2] then
      different[#different + 1] = {row[1], stored}
    end
  end
  if #different > 0 then return different end
  begin()
  for _, row in ipairs(fresh) do
    local number, group = row[1], row[3]
    call('HSET', DECISIONS, number, row[2])
    assign(number, row[4])
    if group >= 0 then
      join(root(group), number .. ' ')
    elseif argument.lone_groups then
      join(number, '')
    end
  end
  return {}
end

function operations.settle()
  begin()
  local standing = {}
  for i, row in ipairs(argument) do
    if row[1] >= floor then call('HSETNX', DECISIONS, row[1], row[2]) end
    standing[i] = call('HGET', DECISIONS, row[1]) or row[2]
  end
  return standing
end

function operations.unsent()
  local found = {}
  for _, number in ipairs(argument) do
    if call('ZSCORE', UNSENT, number) then found[#found + 1] = number end
  end
  return found
end

function operations.mark_sent()
  for _, number in ipairs(argument) do call('ZREM', UNSENT, number) end
end

function operations.erase()
  begin()
  for i, number in ipairs(argument.numbers) do
    local entry = call('HGET', LOG, number)
    if entry then
      local stamp = string.sub(entry, 1, STAMP)
      call('HSET', LOG, number, stamp .. ARGV[3 + i])
      call('DEL', ANALYSIS .. stamp) -- its tokens hold the text's letters
      call('HDEL', ORIGINALS, number)
    end
  end
  for _, row in ipairs(argument.verbs) do
    for _, label in ipairs(row[2]) do trim_verb(label, row[1], row[1]) end
  end
  local maybe_moved = false
  for _, number in ipairs(argument.touched) do
    local decision = call('HGET', DECISIONS, number)
    if decision then
      call('ZADD', TOUCHED, version, number)
      local group = cjson.decode(decision)[2]
      group = root(type(group) == 'number' and group or number)
      touch(group)
      maybe_moved = maybe_moved or (group ~= number and call('ZSCORE', RETIRED, group))
    end
  end
  -- The decision of a member that was rehomed does not say which group has it now.
  for _, group in ipairs(maybe_moved and call('ZRANGE', ADOPTIVE, 0, -1) or {}) do touch(group) end
  for _, number in ipairs(argument.retired) do
    if number >= floor then call('ZADD', RETIRED, number, number) end
    if call('ZSCORE', GROUPS, number) then call('ZADD', ORPHANED, number, number) end
  end
end

-- Only an entry that is still a sentence takes one, since another engine may have erased it.
function operations.keep()
  begin()
  for i, number in ipairs(argument) do
    if string.sub(call('HGET', LOG, number) or '', STAMP + 1, STAMP + 4) == '[-1,' then
      call('HSET', ORIGINALS, number, ARGV[3 + i])
    end
  end
end

function operations.originals()
  return fields(ORIGINALS, argument)
end

function operations.orphaned()
  return members(call('ZRANGE', ORPHANED, 0, -1))
end

function operations.rehome()
  begin()
  for _, row in ipairs(argument) do
    local key = prefix .. 'group:' .. row.group
    if (call('GET', key) or '') == row.read and call('ZREM', ORPHANED, row.group) == 1 then
      if #row.moves > 0 then
        call('SET', key, row.staying)
        touch(row.group)
      end
      for _, move in ipairs(row.moves) do
        local group = root(move[1])
        join(group, move[2])
        call('ZADD', ADOPTIVE, group, group)
      end
    end
  end
end

function operations.notices()
  return call('ZRANGE', argument and FOR_GUESTS or FOR_WORKERS, 0, -1)
end

-- For each run: its name, when its sign of life expires (negative if it has), and what is untold.
function operations.runs()
  local found = {}
  for i, run in ipairs(call('SMEMBERS', RUNS)) do
    local expiry = call('PEXPIRETIME', ALIVE .. run)
    local failed = expiry < 0 or argument[run]
    found[i] = {run, failed and -1 or expiry, failed and call('GET', UNTOLD .. run) or ''}
  end
  return found
end

function operations.tell()
  for _, number in ipairs(argument.notices) do
    call('ZREM', FOR_WORKERS, number)
    call('ZREM', FOR_GUESTS, number)
  end
  if argument.run then
    call('SREM', RUNS, argument.run)
    call('DEL', UNTOLD .. argument.run, ALIVE .. argument.run)
  end
end

function operations.chain()
  begin()
  for _, link in ipairs(argument) do
    local a, b = root(link[1]), root(link[2])
    local kept, merged = math.min(a, b), math.max(a, b)
    if kept ~= merged and kept >= floor then
      call('HSET', PARENTS, merged, kept)
      join(kept, merged .. ' ' .. (call('GETDEL', prefix .. 'group:' .. merged) or ''))
      touch(merged)
    end
  end
end

function operations.roots()
  local found = {}
  for i, group in ipairs(argument) do found[i] = root(group) end
  return found
end

-- A guest leaves the work to the stream's workers, if it has any: they publish what it yields.
function operations.acquire()
  local holder = call('GET', LEASE)
  if holder and holder ~= argument.owner then return 0 end
  if argument.guest and call('EXISTS', SERVED) == 1 then return 0 end
  call('SET', LEASE, argument.owner, 'PX', argument.lease)
  if not argument.guest then call('SET', SERVED, 1, 'EX', 86400) end
  return holder and fence or call('HINCRBY', META, 'fence', 1)
end

function operations.regrouped()
  return call('HMGET', HIERARCHY, 'stop', 'hierarchy', 'summary')
end

function operations.publish()
  if argument.fence ~= fence then return 0 end
  begin()
  regroupings = argument.number
  call('HSET', META, 'regroupings', regroupings)
  call('HSET', HIERARCHY, 'stop', argument.stop, 'hierarchy', ARGV[4], 'summary', ARGV[5])
  for i = 6, #ARGV do call('RPUSH', LINKS, ARGV[i]) end
  return 1
end

function operations.outbox()
  local closed = tonumber(call('HGET', META, 'closed'))
  local closing = call('ZRANGEBYSCORE', GROUPS, closed, '(' .. argument.floor)
  local changed = {}
  if argument.changed then
    changed = call('ZRANGE', CHANGED, 0, -1)
  else
    for _, group in ipairs(closing) do
      if call('ZSCORE', CHANGED, group) then changed[#changed + 1] = group end
    end
  end
  return {call('LRANGE', LINKS, 0, -1), members(changed), members(closing), closed}
end

-- An empty list asks for all that may be open.
function operations.groups()
  if #argument == 0 then
    return members(call('ZRANGEBYSCORE', GROUPS, call('HGET', META, 'closed'), '+inf'))
  end
  local found = {}
  for _, group in ipairs(argument) do
    if call('ZSCORE', GROUPS, group) then found[#found + 1] = group end
  end
  return members(found)
end

function operations.steps()
  return call('ZRANGEBYSCORE', STEPS, '(' .. argument, '+inf', 'LIMIT', 0, 64)
end

-- A state from before there were stories has no steps, so the first begin at its floor.
function operations.add_steps()
  local stepped = tonumber(call('HGET', META, 'stepped') or 0)
  if argument.start < stepped or argument.start > math.max(stepped, floor) then return 0 end
  begin()
  call('ZADD', STEPS, argument.stop, ARGV[4])
  call('HSET', META, 'stepped', argument.stop)
  return 1
end

function operations.story_marks()
  return {call('HMGET', META, 'closed', 'merged', 'reported'), call('ZRANGE', TOUCHED, 0, -1)}
end

-- An empty list asks for all.
function operations.pasts()
  local found = {}
  for _, story in ipairs(#argument > 0 and argument or call('HKEYS', PASTS)) do
    local past = call('HGET', PASTS, story)
    if past then found[#found + 1] = {story, past} end
  end
  return found
end

-- A member of NAMED is a record's id, a NUL and the story whose past holds the record's text.
function operations.pasts_naming()
  local found = {}
  for _, id in ipairs(argument) do
    for _, start in ipairs({id .. '\0', id .. '#'}) do
      for _, member in ipairs(call('ZRANGEBYLEX', NAMED, '[' .. start, '(' .. start .. '\255')) do
        found[#found + 1] = string.match(member, '%d+$')
      end
    end
  end
  return found
end

local function drop_past(story)
  for _, id in ipairs(cjson.decode(call('HGET', PAST_IDS, story) or '[]')) do
    call('ZREM', NAMED, id .. '\0' .. string.format('%d', story))
  end
  call('HDEL', PASTS, story)
  call('HDEL', PAST_IDS, story)
end

-- Each row of `kept` is a story and the ids in its past. The pasts are the raw values.
local function confirm_stories(noted)
  for _, story in ipairs(noted.ended) do drop_past(story) end
  for i, row in ipairs(noted.kept) do
    local story, ids = row[1], row[2]
    drop_past(story)
    call('HSET', PASTS, story, ARGV[3 + i])
    call('HSET', PAST_IDS, story, cjson.encode(ids))
    for _, id in ipairs(ids) do call('ZADD', NAMED, 0, id .. '\0' .. string.format('%d', story)) end
  end
  for _, number in ipairs(noted.touched) do
    if (tonumber(call('ZSCORE', TOUCHED, number)) or 0) <= noted.version then
      call('ZREM', TOUCHED, number)
    end
  end
  call('HSET', META, 'merged', noted.merged, 'reported', noted.reported)
end

function operations.confirm()
  local stories = argument.stories
  if argument.fence ~= fence then
    -- A holder that outstayed its lease may have sent old states last: have them sent again.
    begin()
    for _, group in ipairs(argument.changed) do touch(group) end
    if stories then
      local reported = tonumber(call('HGET', META, 'reported') or 0)
      call('HSET', META, 'reported', math.min(reported, stories.since))
      for _, number in ipairs(stories.touched) do
        if number >= floor then call('ZADD', TOUCHED, version, number) end
      end
    end
    return
  end
  if stories then confirm_stories(stories) end
  call('DEL', LEASE)
  call('HINCRBY', META, 'fence', 1) -- so that a repeat of this call cannot drop more links
  call('LTRIM', LINKS, argument.links, -1)
  for _, group in ipairs(argument.changed) do
    if (tonumber(call('ZSCORE', CHANGED, group)) or 0) <= argument.version then
      call('ZREM', CHANGED, group)
    end
  end
  local closed = math.max(argument.floor, tonumber(call('HGET', META, 'closed')))
  call('HSET', META, 'closed', closed)
  call('ZREMRANGEBYSCORE', HOLDS, '-inf', closed - argument.abandoned)
  local held = tonumber(call('ZRANGE', HOLDS, 0, 0, 'WITHSCORES')[2]) or closed
  local to = math.min(closed, held, floor + TRIM)
  if to > floor then trim(to) end
end

-- Drops all that settings and language data shaped, and sends every reader back to the start.
function operations.reshape()
  begin()
  for _, label in ipairs(call('ZRANGE', VERBS, 0, -1)) do
    call('UNLINK', prefix .. 'verb:' .. label)
  end
  call('UNLINK', VERBS)
  call('HDEL', HIERARCHY, 'hierarchy', 'summary')
  call('HSET', META, 'epoch', argument.epoch, 'format', argument.format, 'shape', ARGV[4])
end

function operations.assign()
  begin()
  for _, row in ipairs(argument) do
    if row[1] >= floor then assign(row[1], row[2]) end
  end
end

-- A full Redis refuses only a script's first write, and never a DEL. New entries alone are to be
-- refused: all else finishes what was taken in, or is the way to make room.
if ARGV[1] ~= 'append' and not READS[ARGV[1]] then call('DEL', prefix .. 'nothing') end

local result = operations[ARGV[1]]()
return {version, head, floor, regroupings, call('ZCARD', ORPHANED), result or false}
