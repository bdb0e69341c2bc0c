-- Takes the nearest fitting ticket out of a pool and returns it, or else puts the offered one in, if that stays.
-- A pool is a sorted set by rating. A member is "CREATED_AT:TICKET_ID:TICKET_KIND:PLAYER_ID".
local pool, offered = KEYS[1], ARGV[1]
local rating, now, time_to_open = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local first_width, growth, neighbours, lifetime = tonumber(ARGV[5]), tonumber(ARGV[6]), ARGV[7], ARGV[8]
local stays = ARGV[9] == '1'

local function width(member)
  local waited = math.max(0, now - tonumber(string.match(member, '^%d+')))
  if waited >= time_to_open then
    return math.huge
  end
  return first_width + math.floor(growth * waited / time_to_open)
end

local is_avoided = { [string.sub(offered, -32)] = true }
for i = 10, #ARGV do
  is_avoided[ARGV[i]] = true
end
-- A bot and a human who is not open to bots never meet.
local unwanted_kind = ({ b = 'h', h = 'b' })[string.sub(offered, -34, -34)]
local best, best_rating
local reach = width(offered)

-- `found` runs outwards from the offered rating, as member, score, member, score...
local function consider(found)
  for i = 1, #found, 2 do
    local member, gap = found[i], math.abs(tonumber(found[i + 1]) - rating)
    if gap > reach then
      return
    end
    local is_better = not best or gap < reach or member < best
    local is_wanted = not is_avoided[string.sub(member, -32)] and string.sub(member, -34, -34) ~= unwanted_kind
    if is_better and is_wanted and gap <= width(member) then
      best, best_rating, reach = member, found[i + 1], gap
    end
  end
end

redis.call('ZREM', pool, offered)
consider(redis.call('ZRANGEBYSCORE', pool, ARGV[2], '+inf', 'LIMIT', 0, neighbours, 'WITHSCORES'))
consider(redis.call('ZREVRANGEBYSCORE', pool, '(' .. ARGV[2], '-inf', 'LIMIT', 0, neighbours, 'WITHSCORES'))

if best then
  redis.call('ZREM', pool, best)
  return best_rating .. ':' .. best
end
if stays then
  redis.call('ZADD', pool, rating, offered)
  redis.call('EXPIRE', pool, lifetime)
end
return false
