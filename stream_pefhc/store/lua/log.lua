-- Appending and reading entries, deciding them and erasing them.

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
