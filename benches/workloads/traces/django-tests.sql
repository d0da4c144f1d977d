SELECT set_config('TimeZone', 'UTC', false)
BEGIN
COMMIT
BEGIN
SAVEPOINT "s139950072691584_x1"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', '2025-10-18'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë salt', 1, 1.65) RETURNING "library_book"."id"
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE NOT ("library_book"."id" = 25)
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'salt%')
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'iron%'
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" > 50 ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'north%')
INSERT INTO "library_member" ("email", "active") VALUES ('glass@example.com', false) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x1"
RELEASE SAVEPOINT "s139950072691584_x1"
SAVEPOINT "s139950072691584_x2"
INSERT INTO "library_author" ("name", "born") VALUES ('river', '2025-05-04'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë salt', 2, 55.87) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'north'
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE NOT ("library_book"."title" = 'river')
INSERT INTO "library_member" ("email", "active") VALUES ('glass@example.com', false) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x2"
RELEASE SAVEPOINT "s139950072691584_x2"
SAVEPOINT "s139950072691584_x3"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter winter', 3, 58.51) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email"::text LIKE 'iron%'
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" > 54 ORDER BY "library_author"."id" ASC LIMIT 1
UPDATE "library_tag" SET "name" = 'Zoë' WHERE "library_tag"."name"::text LIKE 'winter%'
INSERT INTO "library_tag" ("name") VALUES ('north') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('north') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[3,3,3])::integer[], (ARRAY[1,2,3])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 3
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x3"
RELEASE SAVEPOINT "s139950072691584_x3"
SAVEPOINT "s139950072691584_x4"
INSERT INTO "library_author" ("name", "born") VALUES ('river', '2025-11-15'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara winter', 4, 29.85) RETURNING "library_book"."id"
UPDATE "library_book" SET "title" = 'O''Hara' WHERE NOT ("library_book"."id" > 4)
UPDATE "library_book" SET "title" = 'salt' WHERE NOT ("library_book"."id" IN (42, 24))
SELECT "library_tag"."id" AS "pk" FROM "library_tag" WHERE NOT ("library_tag"."id" = 43)
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email"::text LIKE 'north%' ORDER BY "library_member"."id" ASC LIMIT 1
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x4"
RELEASE SAVEPOINT "s139950072691584_x4"
SAVEPOINT "s139950072691584_x5"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron river', 5, 84.43) RETURNING "library_book"."id"
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."id" IN (5, 53, 20, 26)
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" > 9) ORDER BY "library_member"."id" ASC LIMIT 1
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."name" = 'north'
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."id" IN (68)
INSERT INTO "library_member" ("email", "active") VALUES ('winter@example.com', true) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x5"
RELEASE SAVEPOINT "s139950072691584_x5"
SAVEPOINT "s139950072691584_x6"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-08-26'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('glass glass', 6, 19.52) RETURNING "library_book"."id"
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."id" > 81
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."id" = 32
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" IN (66) ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."name"::text LIKE 'iron%'
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."name" = 'map' ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'north%')
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x6"
RELEASE SAVEPOINT "s139950072691584_x6"
SAVEPOINT "s139950072691584_x7"
INSERT INTO "library_author" ("name", "born") VALUES ('iron', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map river', 7, 11.22) RETURNING "library_book"."id"
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE "library_author"."name" = 'O''Hara'
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."email" = 'salt')
SELECT 1 AS "a" FROM "library_author" WHERE "library_author"."id" IN (73) LIMIT 1
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."name" = 'salt'
SELECT 1 AS "a" FROM "library_author" WHERE "library_author"."id" > 42 LIMIT 1
INSERT INTO "library_tag" ("name") VALUES ('O''Hara') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") VALUES (7, 4) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 7
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x7"
RELEASE SAVEPOINT "s139950072691584_x7"
SAVEPOINT "s139950072691584_x8"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', '2025-08-20'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river winter', 8, 64.48) RETURNING "library_book"."id"
UPDATE "library_member" SET "email" = 'map' WHERE "library_member"."id" > 73
UPDATE "library_member" SET "email" = 'map' WHERE "library_member"."id" IN (64)
SELECT 1 AS "a" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'river%') LIMIT 1
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE NOT ("library_book"."id" IN (40, 3))
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (8)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (8)
DELETE FROM "library_book" WHERE "library_book"."id" IN (8)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x8"
RELEASE SAVEPOINT "s139950072691584_x8"
SAVEPOINT "s139950072691584_x9"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter Zoë', 9, 23.02) RETURNING "library_book"."id"
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."email" = 'glass')
SELECT 1 AS "a" FROM "library_member" WHERE NOT ("library_member"."email" = 'north') LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."title" = 'glass' ORDER BY "library_book"."id" ASC LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."name" = 'winter'
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" IN (1, 4, 43)
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (9)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (9)
DELETE FROM "library_book" WHERE "library_book"."id" IN (9)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x9"
RELEASE SAVEPOINT "s139950072691584_x9"
ROLLBACK
SELECT set_config('TimeZone', 'UTC', false)
BEGIN
SAVEPOINT "s139950072691584_x10"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', '2025-04-21'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron O''Hara', 10, 88.68) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'iron%'
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE NOT ("library_book"."title"::text LIKE 'Zoë%')
UPDATE "library_book" SET "title" = 'O''Hara' WHERE NOT ("library_book"."id" > 38)
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" = 84 ORDER BY "library_author"."id" ASC LIMIT 1
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x10"
RELEASE SAVEPOINT "s139950072691584_x10"
SAVEPOINT "s139950072691584_x11"
INSERT INTO "library_author" ("name", "born") VALUES ('iron', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë Zoë', 11, 50.69) RETURNING "library_book"."id"
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."name" = 'O''Hara'
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."name"::text LIKE 'river%' ORDER BY "library_author"."id" ASC LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."id" > 35
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x11"
RELEASE SAVEPOINT "s139950072691584_x11"
SAVEPOINT "s139950072691584_x12"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara glass', 12, 67.76) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE NOT ("library_author"."name"::text LIKE 'glass%') ORDER BY "library_author"."id" ASC LIMIT 1
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE "library_book"."id" IN (71, 75, 40)
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" = 4)
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE NOT ("library_author"."id" IN (5, 65))
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."title" = 'O''Hara') ORDER BY "library_book"."id" ASC LIMIT 1
INSERT INTO "library_member" ("email", "active") SELECT * FROM UNNEST((ARRAY['map@example.com','map@example.com'])::varchar[], (ARRAY[true,true])::boolean[]) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x12"
RELEASE SAVEPOINT "s139950072691584_x12"
SAVEPOINT "s139950072691584_x13"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('salt north', 13, 12.6) RETURNING "library_book"."id"
UPDATE "library_author" SET "name" = 'O''Hara' WHERE "library_author"."id" = 56
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."id" IN (27, 84, 63, 39)
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE "library_member"."email"::text LIKE 'north%'
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" = 27 LIMIT 1
INSERT INTO "library_tag" ("name") VALUES ('iron') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") VALUES (13, 5) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 13
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x13"
RELEASE SAVEPOINT "s139950072691584_x13"
SAVEPOINT "s139950072691584_x14"
INSERT INTO "library_author" ("name", "born") VALUES ('map', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('salt O''Hara', 14, 72.03) RETURNING "library_book"."id"
SELECT 1 AS "a" FROM "library_author" WHERE "library_author"."name" = 'north' LIMIT 1
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" IN (31, 13) LIMIT 1
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE "library_author"."name"::text LIKE 'salt%'
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."email"::text LIKE 'map%'
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE NOT ("library_tag"."name" = 'iron')
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'map@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x15"
INSERT INTO "library_member" ("email", "active") VALUES ('map@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x15"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (14, 6, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x14"
RELEASE SAVEPOINT "s139950072691584_x14"
SAVEPOINT "s139950072691584_x16"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-06-07'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë winter', 15, 5.1) RETURNING "library_book"."id"
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE NOT ("library_book"."id" IN (53, 15))
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" = 23)
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."email" = 'river'
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."id" IN (79)
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE "library_book"."id" IN (14, 44, 73, 40)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x16"
RELEASE SAVEPOINT "s139950072691584_x16"
SAVEPOINT "s139950072691584_x17"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara north', 16, 17.86) RETURNING "library_book"."id"
SELECT 1 AS "a" FROM "library_book" WHERE "library_book"."id" IN (65, 78, 41, 69) LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."name" = 'salt'
UPDATE "library_member" SET "email" = 'Zoë' WHERE "library_member"."id" > 52
INSERT INTO "library_tag" ("name") VALUES ('Zoë') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('iron') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[16,16])::integer[], (ARRAY[6,7])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 16
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x17"
RELEASE SAVEPOINT "s139950072691584_x17"
SAVEPOINT "s139950072691584_x18"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', '2025-02-18'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river salt', 17, 55.46) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" = 71 ORDER BY "library_author"."id" ASC LIMIT 1
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'Zoë%' LIMIT 1
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE NOT ("library_author"."id" IN (48, 25, 80, 53))
SELECT "library_tag"."id" AS "pk" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'salt%'
INSERT INTO "library_member" ("email", "active") VALUES ('Zoë@example.com', true) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x18"
RELEASE SAVEPOINT "s139950072691584_x18"
SAVEPOINT "s139950072691584_x19"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter Zoë', 18, 31.73) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."name"::text LIKE 'iron%'
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE "library_book"."title"::text LIKE 'Zoë%'
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" > 17 LIMIT 1
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."id" = 1 LIMIT 1
INSERT INTO "library_tag" ("name") VALUES ('iron') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[18,18])::integer[], (ARRAY[8,9])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 18
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x19"
RELEASE SAVEPOINT "s139950072691584_x19"
ROLLBACK
SELECT set_config('TimeZone', 'UTC', false)
BEGIN
SAVEPOINT "s139950072691584_x20"
INSERT INTO "library_author" ("name", "born") VALUES ('north', '2025-10-18'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river river', 19, 40) RETURNING "library_book"."id"
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."id" = 44)
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."name" = 'iron'
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE NOT ("library_member"."id" = 59)
SELECT 1 AS "a" FROM "library_author" WHERE NOT ("library_author"."id" > 37) LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."title" = 'map' ORDER BY "library_book"."id" ASC LIMIT 1
INSERT INTO "library_member" ("email", "active") VALUES ('Zoë@example.com', true) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x20"
RELEASE SAVEPOINT "s139950072691584_x20"
SAVEPOINT "s139950072691584_x21"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter north', 20, 83.84) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'river' ORDER BY "library_member"."id" ASC LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."title"::text LIKE 'river%')
UPDATE "library_tag" SET "name" = 'north' WHERE "library_tag"."name" = 'glass'
SELECT 1 AS "a" FROM "library_book" WHERE NOT ("library_book"."title" = 'salt') LIMIT 1
UPDATE "library_author" SET "name" = 'north' WHERE "library_author"."id" IN (89, 60)
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'iron@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x22"
INSERT INTO "library_member" ("email", "active") VALUES ('iron@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x22"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (20, 9, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x21"
RELEASE SAVEPOINT "s139950072691584_x21"
SAVEPOINT "s139950072691584_x23"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('north map', 21, 24.4) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."id" = 56
SELECT 1 AS "a" FROM "library_author" WHERE "library_author"."name"::text LIKE 'winter%' LIMIT 1
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE "library_member"."email"::text LIKE 'map%'
SELECT 1 AS "a" FROM "library_member" WHERE NOT ("library_member"."id" IN (57, 20, 69)) LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE NOT ("library_book"."id" > 7)
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'north%')
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x23"
RELEASE SAVEPOINT "s139950072691584_x23"
SAVEPOINT "s139950072691584_x24"
INSERT INTO "library_author" ("name", "born") VALUES ('river', '2025-02-15'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter O''Hara', 22, 35.3) RETURNING "library_book"."id"
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'winter%')
UPDATE "library_book" SET "title" = 'winter' WHERE "library_book"."id" = 35
SELECT "library_author"."id" AS "pk" FROM "library_author" WHERE "library_author"."id" = 35
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" IN (71, 79, 38, 8))
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'salt@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x25"
INSERT INTO "library_member" ("email", "active") VALUES ('salt@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x25"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (22, 10, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x24"
RELEASE SAVEPOINT "s139950072691584_x24"
SAVEPOINT "s139950072691584_x26"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-08-04'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map winter', 23, 1.44) RETURNING "library_book"."id"
SELECT 1 AS "a" FROM "library_book" WHERE NOT ("library_book"."id" IN (84, 88, 14)) LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" = 48 ORDER BY "library_book"."id" ASC LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."id" = 4
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE NOT ("library_book"."title"::text LIKE 'iron%')
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'salt@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x27"
INSERT INTO "library_member" ("email", "active") VALUES ('salt@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x27"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (23, 11, '2025-03-20T02:00:00+00:00'::timestamptz) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x26"
RELEASE SAVEPOINT "s139950072691584_x26"
SAVEPOINT "s139950072691584_x28"
INSERT INTO "library_author" ("name", "born") VALUES ('north', '2025-06-13'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara Zoë', 24, 44.42) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."email" = 'map'
UPDATE "library_member" SET "email" = 'iron' WHERE NOT ("library_member"."email"::text LIKE 'north%')
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."id" > 83
INSERT INTO "library_member" ("email", "active") SELECT * FROM UNNEST((ARRAY['salt@example.com','Zoë@example.com'])::varchar[], (ARRAY[true,false])::boolean[]) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x28"
RELEASE SAVEPOINT "s139950072691584_x28"
SAVEPOINT "s139950072691584_x29"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-07-10'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map glass', 25, 32.65) RETURNING "library_book"."id"
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE "library_book"."id" > 41
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE "library_author"."id" = 93
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."name" = 'salt' ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" = 88 LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."title"::text LIKE 'north%'
SELECT 1 AS "a" FROM "library_author" WHERE NOT ("library_author"."id" > 47) LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'map@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x30"
INSERT INTO "library_member" ("email", "active") VALUES ('map@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x30"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (25, 14, '2025-07-20T17:00:00+00:00'::timestamptz) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x29"
RELEASE SAVEPOINT "s139950072691584_x29"
SAVEPOINT "s139950072691584_x31"
INSERT INTO "library_author" ("name", "born") VALUES ('O''Hara', '2025-11-10'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('north salt', 26, 87.37) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."id" IN (88, 64, 29, 50) ORDER BY "library_member"."id" ASC LIMIT 1
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'O''Hara%')
SELECT 1 AS "a" FROM "library_author" WHERE NOT ("library_author"."id" > 81) LIMIT 1
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE "library_member"."id" > 90
UPDATE "library_book" SET "title" = 'winter' WHERE NOT ("library_book"."id" > 55)
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (26)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (26)
DELETE FROM "library_book" WHERE "library_book"."id" IN (26)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x31"
RELEASE SAVEPOINT "s139950072691584_x31"
SAVEPOINT "s139950072691584_x32"
INSERT INTO "library_author" ("name", "born") VALUES ('Zoë', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river glass', 27, 62.66) RETURNING "library_book"."id"
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" = 41)
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE "library_book"."id" = 78
INSERT INTO "library_tag" ("name") VALUES ('map') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('salt') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('iron') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[27,27,27])::integer[], (ARRAY[10,11,12])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 27
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x32"
RELEASE SAVEPOINT "s139950072691584_x32"
ROLLBACK
SELECT set_config('TimeZone', 'UTC', false)
BEGIN
SAVEPOINT "s139950072691584_x33"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-09-11'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('salt Zoë', 28, 44.77) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" = 28 ORDER BY "library_author"."id" ASC LIMIT 1
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE NOT ("library_author"."id" = 32)
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" IN (98, 19, 22) ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" > 35
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'north@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x34"
INSERT INTO "library_member" ("email", "active") VALUES ('north@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x34"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (28, 15, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x33"
RELEASE SAVEPOINT "s139950072691584_x33"
SAVEPOINT "s139950072691584_x35"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter river', 29, 6.62) RETURNING "library_book"."id"
SELECT 1 AS "a" FROM "library_book" WHERE "library_book"."title"::text LIKE 'glass%' LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE NOT ("library_tag"."id" = 86)
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE NOT ("library_tag"."id" IN (91, 59, 71, 85)) ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE NOT ("library_author"."name"::text LIKE 'river%')
UPDATE "library_book" SET "title" = 'glass' WHERE "library_book"."title"::text LIKE 'iron%'
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."id" IN (30, 21)
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (29)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (29)
DELETE FROM "library_book" WHERE "library_book"."id" IN (29)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x35"
RELEASE SAVEPOINT "s139950072691584_x35"
SAVEPOINT "s139950072691584_x36"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river salt', 30, 3.56) RETURNING "library_book"."id"
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE NOT ("library_tag"."id" > 98)
SELECT "library_author"."id" AS "pk" FROM "library_author" WHERE NOT ("library_author"."id" > 58)
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" = 57 ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE "library_book"."title" = 'salt'
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'map%')
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (30)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (30)
DELETE FROM "library_book" WHERE "library_book"."id" IN (30)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x36"
RELEASE SAVEPOINT "s139950072691584_x36"
SAVEPOINT "s139950072691584_x37"
INSERT INTO "library_author" ("name", "born") VALUES ('Zoë', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river salt', 31, 65.98) RETURNING "library_book"."id"
SELECT 1 AS "a" FROM "library_tag" WHERE NOT ("library_tag"."id" > 68) LIMIT 1
UPDATE "library_author" SET "name" = 'Zoë' WHERE "library_author"."name"::text LIKE 'map%'
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('map') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[31,31])::integer[], (ARRAY[13,14])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 31
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x37"
RELEASE SAVEPOINT "s139950072691584_x37"
SAVEPOINT "s139950072691584_x38"
INSERT INTO "library_author" ("name", "born") VALUES ('iron', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter river', 32, 78.33) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" IN (84))
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" IN (75, 7) LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email"::text LIKE 'O''Hara%'
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."id" = 94 LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'glass@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x39"
INSERT INTO "library_member" ("email", "active") VALUES ('glass@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x39"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (32, 16, '2025-10-01T20:00:00+00:00'::timestamptz) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x38"
RELEASE SAVEPOINT "s139950072691584_x38"
SAVEPOINT "s139950072691584_x40"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', '2025-10-25'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë iron', 33, 81.88) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE NOT ("library_member"."id" = 61)
SELECT 1 AS "a" FROM "library_author" WHERE NOT ("library_author"."id" > 14) LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" IN (21, 28))
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE NOT ("library_book"."title"::text LIKE 'north%')
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."id" = 37
SELECT "library_author"."id" AS "pk" FROM "library_author" WHERE "library_author"."id" = 95
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x40"
RELEASE SAVEPOINT "s139950072691584_x40"
SAVEPOINT "s139950072691584_x41"
INSERT INTO "library_author" ("name", "born") VALUES ('iron', '2025-01-17'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('glass O''Hara', 34, 45.02) RETURNING "library_book"."id"
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."id" > 26
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."id" IN (34, 75, 37, 68) LIMIT 1
UPDATE "library_book" SET "title" = 'salt' WHERE "library_book"."title"::text LIKE 'iron%'
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."name" = 'O''Hara'
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE NOT ("library_book"."id" IN (72, 38, 3))
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."id" IN (48, 62)
INSERT INTO "library_member" ("email", "active") SELECT * FROM UNNEST((ARRAY['Zoë@example.com','winter@example.com'])::varchar[], (ARRAY[true,false])::boolean[]) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x41"
RELEASE SAVEPOINT "s139950072691584_x41"
SAVEPOINT "s139950072691584_x42"
INSERT INTO "library_author" ("name", "born") VALUES ('north', '2025-09-11'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map Zoë', 35, 1.18) RETURNING "library_book"."id"
UPDATE "library_tag" SET "name" = 'river' WHERE NOT ("library_tag"."id" = 24)
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."title" = 'winter'
UPDATE "library_author" SET "name" = 'salt' WHERE "library_author"."id" > 84
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."id" = 26
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."email"::text LIKE 'glass%'
UPDATE "library_book" SET "title" = 'north', "author_id" = 35, "price" = 1.18 WHERE "library_book"."id" = 35
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" = 35 LIMIT 21
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x42"
RELEASE SAVEPOINT "s139950072691584_x42"
SAVEPOINT "s139950072691584_x43"
INSERT INTO "library_author" ("name", "born") VALUES ('glass', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('glass iron', 36, 20.52) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'Zoë%')
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."name"::text LIKE 'Zoë%' ORDER BY "library_author"."id" ASC LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" > 39
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE NOT ("library_member"."id" IN (1, 77, 94))
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x43"
RELEASE SAVEPOINT "s139950072691584_x43"
ROLLBACK
SELECT set_config('TimeZone', 'UTC', false)
BEGIN
SAVEPOINT "s139950072691584_x44"
INSERT INTO "library_author" ("name", "born") VALUES ('Zoë', '2025-09-22'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë map', 37, 85.19) RETURNING "library_book"."id"
UPDATE "library_author" SET "name" = 'O''Hara' WHERE "library_author"."name"::text LIKE 'salt%'
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE "library_book"."id" = 26
UPDATE "library_tag" SET "name" = 'Zoë' WHERE "library_tag"."id" = 57
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'map' ORDER BY "library_member"."id" ASC LIMIT 1
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."id" > 47
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'Zoë@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x45"
INSERT INTO "library_member" ("email", "active") VALUES ('Zoë@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x45"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (37, 19, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x44"
RELEASE SAVEPOINT "s139950072691584_x44"
SAVEPOINT "s139950072691584_x46"
INSERT INTO "library_author" ("name", "born") VALUES ('north', '2025-09-08'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara river', 38, 40.31) RETURNING "library_book"."id"
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE NOT ("library_book"."id" IN (86, 90, 52, 8))
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE NOT ("library_tag"."name" = 'salt')
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'glass%' ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT 1 AS "a" FROM "library_author" WHERE "library_author"."id" > 46 LIMIT 1
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x46"
RELEASE SAVEPOINT "s139950072691584_x46"
SAVEPOINT "s139950072691584_x47"
INSERT INTO "library_author" ("name", "born") VALUES ('iron', '2025-06-23'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('O''Hara glass', 39, 59.04) RETURNING "library_book"."id"
SELECT "library_author"."id" AS "pk" FROM "library_author" WHERE NOT ("library_author"."id" > 61)
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."id" = 33
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x47"
RELEASE SAVEPOINT "s139950072691584_x47"
SAVEPOINT "s139950072691584_x48"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', '2025-06-09'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map iron', 40, 24.71) RETURNING "library_book"."id"
UPDATE "library_tag" SET "name" = 'glass' WHERE "library_tag"."id" IN (25, 94)
SELECT "library_author"."id" AS "pk" FROM "library_author" WHERE NOT ("library_author"."name" = 'glass')
SELECT 1 AS "a" FROM "library_tag" WHERE NOT ("library_tag"."id" > 17) LIMIT 1
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE "library_book"."id" > 87
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (40)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (40)
DELETE FROM "library_book" WHERE "library_book"."id" IN (40)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x48"
RELEASE SAVEPOINT "s139950072691584_x48"
SAVEPOINT "s139950072691584_x49"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë north', 41, 68.59) RETURNING "library_book"."id"
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE NOT ("library_tag"."name" = 'iron')
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" > 76 ORDER BY "library_author"."id" ASC LIMIT 1
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE NOT ("library_book"."id" = 75)
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE NOT ("library_author"."id" = 26)
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE "library_member"."email" = 'salt'
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x49"
RELEASE SAVEPOINT "s139950072691584_x49"
SAVEPOINT "s139950072691584_x50"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë O''Hara', 42, 13.79) RETURNING "library_book"."id"
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" IN (31, 29) ORDER BY "library_tag"."id" ASC LIMIT 1
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE NOT ("library_member"."id" > 21)
SELECT "library_member"."id" AS "pk" FROM "library_member" WHERE "library_member"."id" = 14
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'river'
INSERT INTO "library_member" ("email", "active") SELECT * FROM UNNEST((ARRAY['glass@example.com','map@example.com'])::varchar[], (ARRAY[false,true])::boolean[]) RETURNING "library_member"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x50"
RELEASE SAVEPOINT "s139950072691584_x50"
SAVEPOINT "s139950072691584_x51"
INSERT INTO "library_author" ("name", "born") VALUES ('O''Hara', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron salt', 43, 37.92) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."email"::text LIKE 'salt%')
SELECT COUNT(*) AS "__count" FROM "library_member" WHERE "library_member"."email"::text LIKE 'winter%'
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."name" = 'river'
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."email" = 'iron') ORDER BY "library_member"."id" ASC LIMIT 1
UPDATE "library_book" SET "title" = 'map' WHERE NOT ("library_book"."id" IN (11, 89, 75))
UPDATE "library_tag" SET "name" = 'iron' WHERE "library_tag"."id" > 29
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (43)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (43)
DELETE FROM "library_book" WHERE "library_book"."id" IN (43)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x51"
RELEASE SAVEPOINT "s139950072691584_x51"
SAVEPOINT "s139950072691584_x52"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('north glass', 44, 27.75) RETURNING "library_book"."id"
SELECT MAX("library_member"."id") AS "pk__max" FROM "library_member" WHERE "library_member"."id" IN (66, 72, 39, 52)
SELECT COUNT(*) AS "__count" FROM "library_book" WHERE "library_book"."title"::text LIKE 'salt%'
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."name"::text LIKE 'salt%'
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" IN (93, 6))
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" IN (97, 1))
UPDATE "library_tag" SET "name" = 'north' WHERE "library_tag"."name"::text LIKE 'O''Hara%'
UPDATE "library_book" SET "title" = 'winter', "author_id" = 44, "price" = 27.75 WHERE "library_book"."id" = 44
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" = 44 LIMIT 21
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x52"
RELEASE SAVEPOINT "s139950072691584_x52"
SAVEPOINT "s139950072691584_x53"
INSERT INTO "library_author" ("name", "born") VALUES ('north', '2025-11-27'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('Zoë winter', 45,  -0.05) RETURNING "library_book"."id"
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" > 42)
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."id" > 58 LIMIT 1
SELECT 1 AS "a" FROM "library_member" WHERE "library_member"."email" = 'O''Hara' LIMIT 1
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") VALUES (45, 15) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 45
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x53"
RELEASE SAVEPOINT "s139950072691584_x53"
ROLLBACK
SELECT set_config('TimeZone', 'UTC', false)
BEGIN
SAVEPOINT "s139950072691584_x54"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron glass', 46, 11.81) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'O''Hara%'
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE "library_author"."id" > 61 ORDER BY "library_author"."id" ASC LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."id" = 65) ORDER BY "library_member"."id" ASC LIMIT 1
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" = 23) ORDER BY "library_book"."id" ASC LIMIT 1
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x54"
RELEASE SAVEPOINT "s139950072691584_x54"
SAVEPOINT "s139950072691584_x55"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron north', 47, 39.78) RETURNING "library_book"."id"
SELECT "library_book"."id" AS "pk" FROM "library_book" WHERE "library_book"."id" IN (69, 39, 44)
UPDATE "library_tag" SET "name" = 'winter' WHERE "library_tag"."id" = 90
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."name" = 'salt' ORDER BY "library_tag"."id" ASC LIMIT 1
UPDATE "library_tag" SET "name" = 'O''Hara' WHERE NOT ("library_tag"."id" IN (48, 34, 23))
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'winter@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x56"
INSERT INTO "library_member" ("email", "active") VALUES ('winter@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x56"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (47, 22, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x55"
RELEASE SAVEPOINT "s139950072691584_x55"
SAVEPOINT "s139950072691584_x57"
INSERT INTO "library_author" ("name", "born") VALUES ('river', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron glass', 48, 19.84) RETURNING "library_book"."id"
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."id" IN (34, 42, 37, 27)
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."id" > 19 LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'river'
SELECT 1 AS "a" FROM "library_book" WHERE "library_book"."title" = 'river' LIMIT 1
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'glass@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x58"
INSERT INTO "library_member" ("email", "active") VALUES ('glass@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x58"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (48, 23, NULL) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x57"
RELEASE SAVEPOINT "s139950072691584_x57"
SAVEPOINT "s139950072691584_x59"
INSERT INTO "library_author" ("name", "born") VALUES ('Zoë', '2025-07-23'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('glass salt', 49, 53.13) RETURNING "library_book"."id"
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE NOT ("library_book"."id" > 78)
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE NOT ("library_member"."email" = 'north') ORDER BY "library_member"."id" ASC LIMIT 1
SELECT "library_tag"."id" AS "pk" FROM "library_tag" WHERE "library_tag"."id" > 4
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."title"::text LIKE 'river%' ORDER BY "library_book"."id" ASC LIMIT 1
SELECT "library_tag"."id", "library_tag"."name" FROM "library_tag" WHERE "library_tag"."id" > 27 ORDER BY "library_tag"."id" ASC LIMIT 1
UPDATE "library_tag" SET "name" = 'iron' WHERE NOT ("library_tag"."id" IN (77, 55, 37, 85))
UPDATE "library_book" SET "title" = 'winter', "author_id" = 49, "price" = 53.13 WHERE "library_book"."id" = 49
SELECT "library_book"."id", "library_book"."title", "library_book"."author_id", "library_book"."price" FROM "library_book" WHERE "library_book"."id" = 49 LIMIT 21
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x59"
RELEASE SAVEPOINT "s139950072691584_x59"
SAVEPOINT "s139950072691584_x60"
INSERT INTO "library_author" ("name", "born") VALUES ('Zoë', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('map iron', 50, 81.78) RETURNING "library_book"."id"
SELECT MAX("library_author"."id") AS "pk__max" FROM "library_author" WHERE NOT ("library_author"."id" > 65)
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."id" > 3
INSERT INTO "library_tag" ("name") VALUES ('river') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('iron') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[50,50])::integer[], (ARRAY[16,17])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 50
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x60"
RELEASE SAVEPOINT "s139950072691584_x60"
SAVEPOINT "s139950072691584_x61"
INSERT INTO "library_author" ("name", "born") VALUES ('salt', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter salt', 51, 28.26) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE NOT ("library_author"."id" > 41) ORDER BY "library_author"."id" ASC LIMIT 1
UPDATE "library_book" SET "title" = 'river' WHERE NOT ("library_book"."title"::text LIKE 'map%')
UPDATE "library_author" SET "name" = 'Zoë' WHERE "library_author"."id" IN (11)
DELETE FROM "library_book_tags" WHERE "library_book_tags"."book_id" IN (51)
DELETE FROM "library_loan" WHERE "library_loan"."book_id" IN (51)
DELETE FROM "library_book" WHERE "library_book"."id" IN (51)
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x61"
RELEASE SAVEPOINT "s139950072691584_x61"
SAVEPOINT "s139950072691584_x62"
INSERT INTO "library_author" ("name", "born") VALUES ('map', '2025-08-12'::date) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('winter north', 52, 41.42) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_tag" WHERE "library_tag"."name"::text LIKE 'river%'
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE "library_tag"."id" > 30
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE "library_book"."id" = 26
INSERT INTO "library_tag" ("name") VALUES ('river') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('Zoë') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('river') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[52,52,52])::integer[], (ARRAY[18,19,20])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 52
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x62"
RELEASE SAVEPOINT "s139950072691584_x62"
SAVEPOINT "s139950072691584_x63"
INSERT INTO "library_author" ("name", "born") VALUES ('O''Hara', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('iron iron', 53, 76.11) RETURNING "library_book"."id"
SELECT COUNT(*) AS "__count" FROM "library_author" WHERE "library_author"."id" IN (31)
UPDATE "library_member" SET "email" = 'iron' WHERE "library_member"."id" IN (91)
UPDATE "library_book" SET "title" = 'salt' WHERE "library_book"."id" = 16
UPDATE "library_book" SET "title" = 'salt' WHERE NOT ("library_book"."id" IN (49))
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_tag" ("name") VALUES ('winter') RETURNING "library_tag"."id"
INSERT INTO "library_book_tags" ("book_id", "tag_id") SELECT * FROM UNNEST((ARRAY[53,53])::integer[], (ARRAY[21,22])::integer[]) ON CONFLICT DO NOTHING
SELECT COUNT(*) AS "__count" FROM "library_book_tags" WHERE "library_book_tags"."book_id" = 53
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x63"
RELEASE SAVEPOINT "s139950072691584_x63"
SAVEPOINT "s139950072691584_x64"
INSERT INTO "library_author" ("name", "born") VALUES ('winter', NULL) RETURNING "library_author"."id"
INSERT INTO "library_book" ("title", "author_id", "price") VALUES ('river winter', 54, 44.98) RETURNING "library_book"."id"
SELECT "library_author"."id", "library_author"."name", "library_author"."born" FROM "library_author" WHERE NOT ("library_author"."id" = 59) ORDER BY "library_author"."id" ASC LIMIT 1
SELECT MAX("library_tag"."id") AS "pk__max" FROM "library_tag" WHERE NOT ("library_tag"."name" = 'winter')
UPDATE "library_member" SET "email" = 'winter' WHERE NOT ("library_member"."id" IN (72, 79))
SELECT MAX("library_book"."id") AS "pk__max" FROM "library_book" WHERE "library_book"."id" = 10
SELECT 1 AS "a" FROM "library_tag" WHERE "library_tag"."name" = 'winter' LIMIT 1
UPDATE "library_member" SET "email" = 'iron' WHERE "library_member"."id" > 85
SELECT "library_member"."id", "library_member"."email", "library_member"."active" FROM "library_member" WHERE "library_member"."email" = 'iron@example.com' LIMIT 21
SAVEPOINT "s139950072691584_x65"
INSERT INTO "library_member" ("email", "active") VALUES ('iron@example.com', true) RETURNING "library_member"."id"
RELEASE SAVEPOINT "s139950072691584_x65"
INSERT INTO "library_loan" ("book_id", "member_id", "due") VALUES (54, 24, '2025-05-25T23:00:00+00:00'::timestamptz) RETURNING "library_loan"."id"
SELECT 1
SET CONSTRAINTS ALL IMMEDIATE
SET CONSTRAINTS ALL DEFERRED
ROLLBACK TO SAVEPOINT "s139950072691584_x64"
RELEASE SAVEPOINT "s139950072691584_x64"
ROLLBACK
