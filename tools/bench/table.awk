# Lays out rows of "scene hash time height time height ...", one pair an engine and ours first.

function magnitude(x) { return x < 0 ? -x : x }

BEGIN {
    count = split(engines, names)
    printf "| %-16s | %8s |", "scene", names[1]
    for (i = 2; i <= count; i++) printf " %8s | %6s |", names[i], "ratio"
    printf " %-16s |\n|------------------|---------:|", "hash"
    for (i = 2; i <= count; i++) printf "---------:|-------:|"
    print "------------------|"
}

{
    printf "| %-16s | %8.4f |", $1, $3
    for (i = 2; i <= count; i++) {
        time = $(2 * i + 1)
        unlike = magnitude($(2 * i + 2) - $4) > 0.1 * magnitude($4)
        any_unlike += unlike
        logarithms[i] += log(time / $3)
        printf " %8.4f | %5.2f%s |", time, time / $3, unlike ? "*" : " "
    }
    printf " %s |\n", $2
    fflush()
}

END {
    if (NR == 0) exit
    printf "| %-16s | %8s |", "geometric mean", ""
    for (i = 2; i <= count; i++) printf " %8s | %5.2f  |", "", exp(logarithms[i] / NR)
    printf " %16s |\n", ""
    if (any_unlike) print "\n\\* Its bodies end over 10% higher or lower than ours, so the work is not alike."
}
