-- Groups, the lease, publishing, and trimming what has expired.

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
