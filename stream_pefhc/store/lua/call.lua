-- Carries out the operation that was asked for.

-- A full Redis refuses only a script's first write, and never a DEL. New entries alone are to be
-- refused: all else finishes what was taken in, or is the way to make room.
if ARGV[1] ~= 'append' and not READS[ARGV[1]] then call('DEL', prefix .. 'nothing') end

local result = operations[ARGV[1]]()
return {version, head, floor, regroupings, call('ZCARD', ORPHANED), result or false}
