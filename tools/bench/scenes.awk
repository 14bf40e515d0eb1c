# awk -v name=NAME -f scenes.awk: prints one of the benchmark's scenarios. Sleep is off in all but
# settling_1000. Every floor is at y = 0.

function pair(x, y) { return sprintf("[%.6f, %.6f]", x, y) }
function circle(radius) { return "{\"type\": \"circle\", \"radius\": " radius "}" }
function box(half_x, half_y, x, y) {
    return "{\"type\": \"box\", \"half_size\": " pair(half_x, half_y) ", \"offset\": " pair(x, y) "}"
}
function capsule(size) {
    return "{\"type\": \"capsule\", \"a\": " pair(-size, 0) ", \"b\": " pair(size, 0) ", \"radius\": " size "}"
}
function polygon(radius, corners,    i, text) {
    for (i = 0; i < corners; i++)
        text = text (i ? ", " : "") pair(radius * cos(2 * PI * i / corners), radius * sin(2 * PI * i / corners))
    return "{\"type\": \"polygon\", \"vertices\": [" text "]}"
}
function repeat(count, columns, step_x, step_y, more) {
    return ", \"repeat\": {\"count\": " count ", \"columns\": " columns ", \"step\": " pair(step_x, step_y) more "}"
}

# Park and Miller's generator: awk's own differs between implementations.
function random() { return (seed = seed * 16807 % 2147483647) / 2147483647 }

function start(frames, more) { printf "{\"frames\": %d%s,\n \"bodies\": [", frames, more }
function item(text) { printf "%s\n  {%s}", (items++ ? "," : ""), text }
function body(id, x, y, shapes, more) {
    item("\"id\": \"" id "\", \"position\": " pair(x, y) ", \"shapes\": [" shapes "]" more)
}
function wall(id, x, y, half_x, half_y, more) {
    body(id, x, y, box(half_x, half_y, 0, 0), ", \"type\": \"static\"" more)
}
function room(width, height, more) {
    wall("floor", width / 2, -0.5, width / 2 + 1, 0.5, more)
    wall("roof", width / 2, height + 0.5, width / 2 + 1, 0.5, more)
    wall("left", -0.5, height / 2, 0.5, height / 2 + 1, more)
    wall("right", width + 0.5, height / 2, 0.5, height / 2 + 1, more)
}

# Circles of unequal radius that fall into a pile.
function balls(count, columns, frames, settings, material) {
    start(frames, settings)
    room(0.6 * columns, 0.6 * count / columns + 2, material)
    body("ball", 0.3, 0.4, circle(0.2),
         material repeat(count, columns, 0.6, 0.6, ", \"spread\": {\"position\": 0.04, \"size\": 0.25}"))
}

function textbook(count) {
    balls(count, 25, 300, ", \"solver\": {\"kind\": \"impulse\"}, \"combine\": {\"friction\": \"max\"}",
          ", \"material\": {\"friction\": 0.4, \"restitution\": 0.5}")
}

# Sparse, fast, elastic circles: the broad phase's worst case.
function gas(count, side,    elastic) {
    elastic = ", \"material\": {\"friction\": 0, \"restitution\": 1}"
    start(400, ", \"gravity\": [0, 0], \"solver\": {\"restitution_threshold\": 0}")
    room(side, side, elastic)
    body("ball", 0.5, 0.5, circle(0.2), elastic repeat(count, side, 1, 1, ", \"spread\": {\"velocity\": 4}"))
}

function pyramids(count, rows,    i) {
    start(300)
    wall("floor", 0, -0.5, count * (rows + 2), 0.5)
    for (i = 0; i < count; i++)
        body("pyramid" i, (i - count / 2) * (rows + 2), 0.5, box(0.5, 0.5, 0, 0),
             repeat(rows * (rows + 1) / 2, rows, 1, 1, ", \"layout\": \"pyramid\""))
}

# Small boxes in a turning square drum: contacts never settle.
function drum(count, side) {
    start(500)
    body("drum", 0, 10, box(0.5, 10.5, 10, 0) ", " box(0.5, 10.5, -10, 0) ", " box(10.5, 0.5, 0, 10) ", " box(10.5, 0.5, 0, -10),
         ", \"type\": \"kinematic\", \"angular_velocity\": 0.4")
    body("box", -0.19 * side, 10 - 0.19 * side, box(0.13, 0.13, 0, 0), repeat(count, side, 0.38, 0.38))
}

# Circles, boxes, capsules and polygons over a sixfold range of size.
function rubble(count, columns,    i, sizes, size, shape, x) {
    split("0.1 0.15 0.2 0.3 0.6", sizes)
    start(500)
    room(1.3 * columns + 0.2, 1.3 * count / columns + 5)
    for (i = 0; i < count; i++) {
        size = sizes[1 + int(5 * random())]
        if (i % 4 == 0) shape = circle(size)
        if (i % 4 == 1) shape = box(0.8 * size, 0.5 * size, 0, 0)
        if (i % 4 == 2) shape = capsule(0.5 * size)
        if (i % 4 == 3) shape = polygon(size, 3 + int(6 * random()))
        x = 0.71 + 1.3 * (i % columns) + 0.08 * random()
        body("stone" i, x, 1 + 1.3 * int(i / columns), shape, sprintf(", \"angle\": %.3f", 6 * random()))
    }
}

# Hinged chains, apart from each other, let go at 20 to 30 degrees from hanging.
function chains(count, links,    i, k, loose, swing, dx, dy) {
    loose = ", \"filter\": {\"group\": -1}"
    start(500)
    for (i = 0; i < count; i++) {
        swing = (20 + i % 11) * PI / 180
        dx[i] = 0.5 * sin(swing)
        dy[i] = -0.5 * cos(swing)
        wall("hook" i, 10 * i, 7, 0.05, 0.05, loose)
        for (k = 0; k < links; k++)
            body("chain" i "_" k, 10 * i + (k + 0.5) * dx[i], 7 + (k + 0.5) * dy[i], box(0.05, 0.25, 0, 0),
                 loose sprintf(", \"angle\": %.6f", swing))
    }
    printf "],\n \"joints\": ["
    items = 0
    for (i = 0; i < count; i++)
        for (k = 0; k < links; k++)
            item("\"type\": \"revolute\", \"a\": \"" (k ? "chain" i "_" (k - 1) : "hook" i) "\", \"b\": \"chain" i "_" k \
                 "\", \"anchor\": " pair(10 * i + k * dx[i], 7 + k * dy[i]))
}

# Fifteen boxes for a long time: the cost of one point of a sweep.
function stack() {
    start(60000)
    wall("floor", 0, -0.5, 10, 0.5)
    body("box", -1.05, 0.5, box(0.5, 0.5, 0, 0), repeat(15, 3, 1.05, 1))
}

BEGIN {
    PI = atan2(0, -1)
    seed = 20260101
    if (name == "balls_1000") balls(1000, 25, 600)
    else if (name == "balls_10000") balls(10000, 250, 300)
    else if (name == "gas_5000") gas(5000, 71)
    else if (name == "pyramid_5050") pyramids(1, 100)
    else if (name == "pyramids_100x55") pyramids(100, 10)
    else if (name == "drum_2000") drum(2000, 45)
    else if (name == "rubble_3000") rubble(3000, 60)
    else if (name == "chains_3600") chains(300, 12)
    else if (name == "stack_15") stack()
    else if (name == "settling_1000") balls(1000, 25, 1200, ", \"solver\": {\"sleep\": true}")
    else if (name == "textbook_500") textbook(500)
    else if (name == "textbook_1000") textbook(1000)
    else {
        print "No scene is called \"" name "\"." >"/dev/stderr"
        exit 2
    }
    print "]}"
}
