CREATE TYPE stage AS ENUM ('new', 'open', 'held', 'done', 'void');
CREATE TABLE tickets (
    id int PRIMARY KEY,
    title text,
    stage stage,
    price numeric(8, 2),
    due date,
    scan bytea,
    urgent bool
);
