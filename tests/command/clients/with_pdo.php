<?php

// Works on the tickets with PDO, and prints all that comes back. Its argument is the mode.
//
// By default, PDO prepares each query under a new name, runs it once and deallocates it.

$options = [
    "named" => [],
    "simple" => [PDO::ATTR_EMULATE_PREPARES => true],
    "unnamed" => [PDO::PGSQL_ATTR_DISABLE_PREPARES => true],
][$argv[1]];
$connection = new PDO("pgsql:", null, null, $options);
$stages = ["new", "open", "held", "done", "void"];

$run = function (string $sql, ...$values) use ($connection) {
    try {
        $statement = $connection->prepare($sql);
        $statement->execute($values);
        $rows = $statement->fetchAll(PDO::FETCH_ASSOC);
        array_walk_recursive($rows, function (&$field) {
            $field = is_resource($field) ? bin2hex(stream_get_contents($field)) : $field;
        });
        echo json_encode([$statement->rowCount(), $rows]), "\n";
    } catch (PDOException $error) {
        echo $error->getMessage(), "\n";
    }
};

for ($n = 1; $n <= 200; $n++) {
    $title = $n % 7 === 0 ? null : "it's \\ $n";
    $due = "2024-01-" . (1 + $n % 28);
    $row = [$n, $title, $stages[$n % 5], ($n - 50) / 4, $due, sprintf('\x%02x00', $n), $n % 2];
    $run("INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *", ...$row);
    $ids = range($n, $n + $n % 4);
    $list = implode(", ", array_fill(0, count($ids), "?"));
    $run("SELECT * FROM tickets WHERE id IN ($list) ORDER BY id", ...$ids);
    $connection->beginTransaction();
    $run("UPDATE tickets SET stage = ? WHERE id = ? RETURNING stage", $stages[$n % 3], $n);
    // Every fiftieth of these divides by zero.
    $run("SELECT price / ? FROM tickets WHERE id = ?", $n % 50, $n);
    $connection->commit();
}
