-- Reads, and writes with new keys, until a file appears. Then it lets its last requests end, and prints what it saw.
local threads = {}
setup = function(thread) table.insert(threads, thread) end

sent, seen = 0, {}
local stop_file, is_stopping

init = function(arguments) stop_file = arguments[1] end

delay = function()
  if sent % 1000 == 0 and not is_stopping then is_stopping = io.open(stop_file) ~= nil end
  return is_stopping and 10 ^ 7 or 0
end

request = function()
  -- wrk asks for one request that it never sends.
  if not is_checked then
    is_checked = true
    return wrk.format()
  end
  sent = sent + 1
  if sent % 2 == 0 then return wrk.format("GET", "/orders/" .. sent) end
  return wrk.format("POST", "/orders", {["Idempotency-Key"] = "key-" .. sent}, '{"n":' .. sent .. "}")
end

response = function(status) seen[tostring(status)] = (seen[tostring(status)] or 0) + 1 end

done = function(summary)
  print("saw sent " .. threads[1]:get("sent"))
  print("saw reset " .. summary.errors.read + summary.errors.write)
  for status, count in pairs(threads[1]:get("seen")) do print("saw " .. status .. " " .. count) end
end
