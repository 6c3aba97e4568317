-- The stories' steps, and their pasts.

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
