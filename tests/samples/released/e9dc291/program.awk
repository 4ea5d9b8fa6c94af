# The best `a` is 6. The luck of a game is the last two digits of its seed.
{
    split($0, part, "\"seeds\":"); gsub(/[^0-9,]/, "", part[2]); games = split(part[2], seeds, ",")
    split($0, after, "\"a\":"); a = after[2] + 0
    for (i = 1; i <= games; i++) print int(3000 - 20 * (a - 6) ^ 2) + substr(seeds[i], length(seeds[i]) - 1)
}
