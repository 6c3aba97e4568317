-- What releasing hidden records needs, and the runs that may have to be taken back.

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
