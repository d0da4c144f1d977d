SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'f6c3717bd9af5e3929590bfd64e5bae6'
SELECT * FROM users WHERE id = '316' LIMIT 1
SELECT * FROM topics WHERE id = '3893'
UPDATE topics SET views = views + 1 WHERE id = '3893'
SELECT * FROM posts WHERE topic_id = '3893' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('448','288','780','689')
UPDATE sessions SET seen = '1767000000' WHERE sid = 'f6c3717bd9af5e3929590bfd64e5bae6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7c4d464f8886e72528c5a58f55a37b11'
SELECT * FROM users WHERE id = '162' LIMIT 1
DELETE FROM sessions WHERE seen < '1766998597'
UPDATE sessions SET seen = '1767000037' WHERE sid = '7c4d464f8886e72528c5a58f55a37b11'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '9d5a9476abf54d3602c8b1905f5e2cff'
SELECT * FROM users WHERE id = '718' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '5'
SELECT id, title FROM topics WHERE forum_id = '1' ORDER BY last_at DESC LIMIT 20 OFFSET 20
SELECT topic_id, tag FROM tags WHERE topic_id IN ('2896','3752','4709','4369','4444')
UPDATE sessions SET seen = '1767000074' WHERE sid = '9d5a9476abf54d3602c8b1905f5e2cff'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7b9c35fb8e33c09460fbe61a2b7e826d'
SELECT * FROM users WHERE id = '128' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '5'
SELECT id, title FROM topics WHERE forum_id = '2' ORDER BY last_at DESC LIMIT 20 OFFSET 100
SELECT topic_id, tag FROM tags WHERE topic_id IN ('4417')
UPDATE sessions SET seen = '1767000111' WHERE sid = '7b9c35fb8e33c09460fbe61a2b7e826d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '0d728e044c12244675b3ca5888c7da6e'
SELECT * FROM users WHERE id = '528' LIMIT 1
UPDATE users SET banned = 'f' WHERE id = '528'
INSERT INTO audit VALUES ('528', 'profile', '192.0.2.141', '1767000148')
UPDATE sessions SET seen = '1767000148' WHERE sid = '0d728e044c12244675b3ca5888c7da6e'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '0d31e948f43014ac8ecfcd1c8d6a2c45'
SELECT * FROM users WHERE id = '399' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('1613', '399', 'how query cache table', '2025-12-29 09:23:05')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '399'
UPDATE topics SET last_at = '2025-12-29 09:23:05' WHERE id = '1613'
DELETE FROM cache WHERE k = 'topic:1613'
COMMIT
UPDATE sessions SET seen = '1767000185' WHERE sid = '0d31e948f43014ac8ecfcd1c8d6a2c45'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '668975a7952dbf7331b8ec0a02071312'
SELECT * FROM users WHERE id = '501' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '11'
SELECT id, title FROM topics WHERE forum_id = '9' ORDER BY last_at DESC LIMIT 20 OFFSET 20
SELECT topic_id, tag FROM tags WHERE topic_id IN ('541','2344','2240','2243','1610','372','3193','902','3136')
UPDATE sessions SET seen = '1767000222' WHERE sid = '668975a7952dbf7331b8ec0a02071312'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '62e91fb5357051280c857df70117faf6'
SELECT * FROM users WHERE id = '888' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT * FROM topics WHERE id = '1893'
UPDATE topics SET views = views + 1 WHERE id = '1893'
SELECT * FROM posts WHERE topic_id = '1893' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('572','662','332','156','412')
UPDATE sessions SET seen = '1767000259' WHERE sid = '62e91fb5357051280c857df70117faf6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'b33bd3eb47f2a7ce65aaf2b42c01f88b'
SELECT * FROM users WHERE id = '70' LIMIT 1
UPDATE users SET name = 'lock', email = 'u70@example.com' WHERE id = '70'
INSERT INTO audit VALUES ('70', 'profile', '192.0.2.24', '1767000296')
UPDATE sessions SET seen = '1767000296' WHERE sid = 'b33bd3eb47f2a7ce65aaf2b42c01f88b'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7fc0e4c0ce9f9f9aad36c3e9ac09bc66'
SELECT * FROM users WHERE id = '494' LIMIT 1
UPDATE users SET email = 'u494@example.com' WHERE id = '494'
INSERT INTO audit VALUES ('494', 'profile', '192.0.2.62', '1767000333')
UPDATE sessions SET seen = '1767000333' WHERE sid = '7fc0e4c0ce9f9f9aad36c3e9ac09bc66'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '396f387f2e22fb295b941df41a05f0dc'
SELECT * FROM users WHERE id = '16' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%help%' LIMIT 10
UPDATE sessions SET seen = '1767000370' WHERE sid = '396f387f2e22fb295b941df41a05f0dc'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'bcb33f9d6ba5029547c544d6164be384'
SELECT * FROM users WHERE id = '301' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '2'
SELECT id, title FROM topics WHERE forum_id = '12' ORDER BY views DESC LIMIT 20 OFFSET 100
SELECT topic_id, tag FROM tags WHERE topic_id IN ('2719','213','189','2662','1917','1000','4700')
UPDATE sessions SET seen = '1767000407' WHERE sid = 'bcb33f9d6ba5029547c544d6164be384'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '396c8ca1b8f8ebbd1a4167fbd205f962'
SELECT * FROM users WHERE id = '364' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT 1 FROM likes WHERE user_id = '364' AND post_id = '34715'
INSERT INTO likes VALUES ('364', '34715')
UPDATE sessions SET seen = '1767000444' WHERE sid = '396c8ca1b8f8ebbd1a4167fbd205f962'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '89b875a10f156e70322c7553fc65a6ec'
SELECT * FROM users WHERE id = '523' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('1212', '523', 'table café row why table lock it''s', '2025-12-29 09:28:01')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '523'
UPDATE topics SET last_at = '2025-12-29 09:28:01' WHERE id = '1212'
DELETE FROM cache WHERE k = 'topic:1212'
COMMIT
UPDATE sessions SET seen = '1767000481' WHERE sid = '89b875a10f156e70322c7553fc65a6ec'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '6c10c6d54854a26ee77d1f0d4b10f71f'
SELECT * FROM users WHERE id = '777' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%slow%' LIMIT 10
UPDATE sessions SET seen = '1767000518' WHERE sid = '6c10c6d54854a26ee77d1f0d4b10f71f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'bd4c17707624f04e84205360a5ae386f'
SELECT * FROM users WHERE id = '598' LIMIT 1
UPDATE users SET email = 'u598@example.com', seen = '2025-12-29 09:29:15' WHERE id = '598'
INSERT INTO audit VALUES ('598', 'profile', '192.0.2.29', '1767000555')
UPDATE sessions SET seen = '1767000555' WHERE sid = 'bd4c17707624f04e84205360a5ae386f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '897e84ef720e8611fc3e3f220bedfb02'
SELECT * FROM users WHERE id = '810' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '810' AND post_id = '34817'
DELETE FROM likes WHERE user_id = '810' AND post_id = '34817'
UPDATE sessions SET seen = '1767000592' WHERE sid = '897e84ef720e8611fc3e3f220bedfb02'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '4060b719e467a67104badfadb8b77848'
SELECT * FROM users WHERE id = '451' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%thanks%' LIMIT 10
UPDATE sessions SET seen = '1767000629' WHERE sid = '4060b719e467a67104badfadb8b77848'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'dad7ec57a969b9fe8f68587537796a01'
SELECT * FROM users WHERE id = '341' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
SELECT count(*) FROM topics WHERE forum_id = '9'
SELECT id, title FROM topics WHERE forum_id = '3' ORDER BY views DESC LIMIT 20 OFFSET 20
SELECT topic_id, tag FROM tags WHERE topic_id IN ('2562','1990','376','4482','1431','3661','4354')
UPDATE sessions SET seen = '1767000666' WHERE sid = 'dad7ec57a969b9fe8f68587537796a01'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'a45229a4d72198930edc60c947f6e61a'
SELECT * FROM users WHERE id = '749' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT v FROM cache WHERE k = 'user:749' AND expires > '1767000703'
INSERT INTO cache VALUES ('user:749', '{"id":749,"n":"how"}', '1767001003') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767000703' WHERE sid = 'a45229a4d72198930edc60c947f6e61a'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'b8cc1dd2627904d355624dff69eea10d'
SELECT * FROM users WHERE id = '100' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '9'
SELECT id, title FROM topics WHERE forum_id = '3' ORDER BY last_at DESC LIMIT 20 OFFSET 60
SELECT topic_id, tag FROM tags WHERE topic_id IN ('1322','2486','3262','3247','180','3773','3921','4676','720')
UPDATE sessions SET seen = '1767000740' WHERE sid = 'b8cc1dd2627904d355624dff69eea10d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '95b4672586182a163a37ecf4499379e4'
SELECT * FROM users WHERE id = '648' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
UPDATE users SET name = 'cache', email = 'u648@example.com' WHERE id = '648'
INSERT INTO audit VALUES ('648', 'profile', '192.0.2.79', '1767000777')
UPDATE sessions SET seen = '1767000777' WHERE sid = '95b4672586182a163a37ecf4499379e4'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '6294174f5ebd4df1eb2b2628267929e3'
SELECT * FROM users WHERE id = '440' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT 1 FROM likes WHERE user_id = '440' AND post_id = '27165'
DELETE FROM likes WHERE user_id = '440' AND post_id = '27165'
UPDATE sessions SET seen = '1767000814' WHERE sid = '6294174f5ebd4df1eb2b2628267929e3'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'd7e2f3fe59d6c633538a437b88aa0270'
SELECT * FROM users WHERE id = '242' LIMIT 1
SELECT * FROM topics WHERE id = '820'
UPDATE topics SET views = views + 1 WHERE id = '820'
SELECT * FROM posts WHERE topic_id = '820' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('368','172','426','750','809','413')
UPDATE sessions SET seen = '1767000851' WHERE sid = 'd7e2f3fe59d6c633538a437b88aa0270'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7b9c35fb8e33c09460fbe61a2b7e826d'
SELECT * FROM users WHERE id = '128' LIMIT 1
DELETE FROM sessions WHERE seen < '1766999448'
UPDATE sessions SET seen = '1767000888' WHERE sid = '7b9c35fb8e33c09460fbe61a2b7e826d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '669cf98f99269aa168136dbdb66cbeee'
SELECT * FROM users WHERE id = '607' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('761', '607', 'help cache thanks', '2025-12-29 09:35:25')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '607'
UPDATE topics SET last_at = '2025-12-29 09:35:25' WHERE id = '761'
DELETE FROM cache WHERE k = 'topic:761'
COMMIT
UPDATE sessions SET seen = '1767000925' WHERE sid = '669cf98f99269aa168136dbdb66cbeee'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2b3357d90b70edb1773bba13390166c1'
SELECT * FROM users WHERE id = '10' LIMIT 1
SELECT * FROM topics WHERE id = '1690'
UPDATE topics SET views = views + 1 WHERE id = '1690'
SELECT * FROM posts WHERE topic_id = '1690' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('118','652','715','709')
UPDATE sessions SET seen = '1767000962' WHERE sid = '2b3357d90b70edb1773bba13390166c1'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'cdba61a6b9045dee1a3a4662bb79c492'
SELECT * FROM users WHERE id = '413' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '10'
SELECT id, title FROM topics WHERE forum_id = '8' ORDER BY last_at DESC LIMIT 20 OFFSET 20
SELECT topic_id, tag FROM tags WHERE topic_id IN ('4793','4526','1955','411','4967','501','1875','2540','4189','3897','2664')
UPDATE sessions SET seen = '1767000999' WHERE sid = 'cdba61a6b9045dee1a3a4662bb79c492'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '22db4ec06cd89a92b3f90c3a73c5e33f'
SELECT * FROM users WHERE id = '778' LIMIT 1
SELECT * FROM topics WHERE id = '45'
UPDATE topics SET views = views + 1 WHERE id = '45'
SELECT * FROM posts WHERE topic_id = '45' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('768','367','811','57','608','38','764')
UPDATE sessions SET seen = '1767001036' WHERE sid = '22db4ec06cd89a92b3f90c3a73c5e33f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '6e5b6dcb693fe7bfca95d7ad1e50de5d'
SELECT * FROM users WHERE id = '349' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%why%' LIMIT 10
UPDATE sessions SET seen = '1767001073' WHERE sid = '6e5b6dcb693fe7bfca95d7ad1e50de5d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5f2fcfa19e528126c2e6dde8b3bb3a80'
SELECT * FROM users WHERE id = '657' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('3493', '657', 'vacuum table 100% 100% plan help index thanks', '2025-12-29 09:38:30')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '657'
UPDATE topics SET last_at = '2025-12-29 09:38:30' WHERE id = '3493'
DELETE FROM cache WHERE k = 'topic:3493'
COMMIT
UPDATE sessions SET seen = '1767001110' WHERE sid = '5f2fcfa19e528126c2e6dde8b3bb3a80'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '136b904ffc8dafe881d5cba2eb1f7b73'
SELECT * FROM users WHERE id = '31' LIMIT 1
UPDATE users SET email = 'u31@example.com', seen = '2025-12-29 09:39:07' WHERE id = '31'
INSERT INTO audit VALUES ('31', 'profile', '192.0.2.148', '1767001147')
UPDATE sessions SET seen = '1767001147' WHERE sid = '136b904ffc8dafe881d5cba2eb1f7b73'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'a19c34a5760e850aa5a4d05d2e2f22ae'
SELECT * FROM users WHERE id = '171' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '8'
SELECT id, title FROM topics WHERE forum_id = '8' ORDER BY title LIMIT 20 OFFSET 40
SELECT topic_id, tag FROM tags WHERE topic_id IN ('4411','201','3455','2704','3647','2607','4862','4044','2130','2334','2801')
UPDATE sessions SET seen = '1767001184' WHERE sid = 'a19c34a5760e850aa5a4d05d2e2f22ae'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '10ffe3ff8a0434c54bd14e98eb0b427b'
SELECT * FROM users WHERE id = '784' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT count(*) FROM topics WHERE forum_id = '6'
SELECT id, title FROM topics WHERE forum_id = '5' ORDER BY views DESC LIMIT 20 OFFSET 120
SELECT topic_id, tag FROM tags WHERE topic_id IN ('3872','1486','500')
UPDATE sessions SET seen = '1767001221' WHERE sid = '10ffe3ff8a0434c54bd14e98eb0b427b'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7b5da0bb4f57ef0eb1d934906ad6ccc2'
SELECT * FROM users WHERE id = '574' LIMIT 1
SELECT * FROM topics WHERE id = '3558'
UPDATE topics SET views = views + 1 WHERE id = '3558'
SELECT * FROM posts WHERE topic_id = '3558' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('300','157','205','414','623')
UPDATE sessions SET seen = '1767001258' WHERE sid = '7b5da0bb4f57ef0eb1d934906ad6ccc2'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'fc481514c785b463ff77866e07d331f6'
SELECT * FROM users WHERE id = '55' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
UPDATE users SET seen = '2025-12-29 09:41:35' WHERE id = '55'
INSERT INTO audit VALUES ('55', 'profile', '192.0.2.109', '1767001295')
UPDATE sessions SET seen = '1767001295' WHERE sid = 'fc481514c785b463ff77866e07d331f6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '00c336aa00d2b7eee95370c7f772230c'
SELECT * FROM users WHERE id = '409' LIMIT 1
SELECT * FROM topics WHERE id = '38'
UPDATE topics SET views = views + 1 WHERE id = '38'
SELECT * FROM posts WHERE topic_id = '38' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('141','644','237','852','306')
UPDATE sessions SET seen = '1767001332' WHERE sid = '00c336aa00d2b7eee95370c7f772230c'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '4e530b1c6e7301f04ccbf88dff282a05'
SELECT * FROM users WHERE id = '867' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
SELECT count(*) FROM topics WHERE forum_id = '11'
SELECT id, title FROM topics WHERE forum_id = '8' ORDER BY views DESC LIMIT 20 OFFSET 20
SELECT topic_id, tag FROM tags WHERE topic_id IN ('3190','1350','943','1952','590','3809','3323','471','4175','3837','3527','1455')
UPDATE sessions SET seen = '1767001369' WHERE sid = '4e530b1c6e7301f04ccbf88dff282a05'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '3db99e9cb988ee709e5ea4de7328d505'
SELECT * FROM users WHERE id = '846' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%how%' LIMIT 10
UPDATE sessions SET seen = '1767001406' WHERE sid = '3db99e9cb988ee709e5ea4de7328d505'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5916b85ad6045a8fc6c487481b847276'
SELECT * FROM users WHERE id = '390' LIMIT 1
DELETE FROM sessions WHERE seen < '1767000003'
UPDATE sessions SET seen = '1767001443' WHERE sid = '5916b85ad6045a8fc6c487481b847276'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'd9f428977952ddd2aad3cc42f436d8a4'
SELECT * FROM users WHERE id = '145' LIMIT 1
DELETE FROM sessions WHERE seen < '1767000040'
UPDATE sessions SET seen = '1767001480' WHERE sid = 'd9f428977952ddd2aad3cc42f436d8a4'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2088c3a9d2d07955db369545ae70ccb2'
SELECT * FROM users WHERE id = '133' LIMIT 1
SELECT v FROM cache WHERE k = 'user:133' AND expires > '1767001517'
INSERT INTO cache VALUES ('user:133', '{"id":133,"n":"cache"}', '1767001817') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767001517' WHERE sid = '2088c3a9d2d07955db369545ae70ccb2'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '94ba79f461944f0f5a344f105d42bb2f'
SELECT * FROM users WHERE id = '832' LIMIT 1
SELECT * FROM topics WHERE id = '1039'
UPDATE topics SET views = views + 1 WHERE id = '1039'
SELECT * FROM posts WHERE topic_id = '1039' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('750','459','422')
UPDATE sessions SET seen = '1767001554' WHERE sid = '94ba79f461944f0f5a344f105d42bb2f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'a54bb7949567c8d361afafb8a11c4e8e'
SELECT * FROM users WHERE id = '795' LIMIT 1
SELECT * FROM topics WHERE id = '1482'
UPDATE topics SET views = views + 1 WHERE id = '1482'
SELECT * FROM posts WHERE topic_id = '1482' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('425','244','570','163','109')
UPDATE sessions SET seen = '1767001591' WHERE sid = 'a54bb7949567c8d361afafb8a11c4e8e'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c655c94ce843d593183b01d188bb4d22'
SELECT * FROM users WHERE id = '21' LIMIT 1
SELECT value FROM options WHERE name = 'site_name'
SELECT id FROM topics WHERE title ILIKE '%100%%' LIMIT 10
UPDATE sessions SET seen = '1767001628' WHERE sid = 'c655c94ce843d593183b01d188bb4d22'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'aa5a0448c8e52db9e0011d94d7468c6f'
SELECT * FROM users WHERE id = '276' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT v FROM cache WHERE k = 'user:276' AND expires > '1767001665'
INSERT INTO cache VALUES ('user:276', '{"id":276,"n":"vacuum"}', '1767001965') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767001665' WHERE sid = 'aa5a0448c8e52db9e0011d94d7468c6f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'e95063c855a960b5a130ee5cbca13eb4'
SELECT * FROM users WHERE id = '890' LIMIT 1
SELECT v FROM cache WHERE k = 'user:890' AND expires > '1767001702'
INSERT INTO cache VALUES ('user:890', '{"id":890,"n":"why"}', '1767002002') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767001702' WHERE sid = 'e95063c855a960b5a130ee5cbca13eb4'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '8a3cd7effb803388bdc2d4b75816fd5c'
SELECT * FROM users WHERE id = '835' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '10'
SELECT id, title FROM topics WHERE forum_id = '3' ORDER BY title LIMIT 20 OFFSET 60
SELECT topic_id, tag FROM tags WHERE topic_id IN ('1754','2697','3637','4144','1203','3067','3436','4700','986','763')
UPDATE sessions SET seen = '1767001739' WHERE sid = '8a3cd7effb803388bdc2d4b75816fd5c'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '62e91fb5357051280c857df70117faf6'
SELECT * FROM users WHERE id = '888' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '5'
SELECT id, title FROM topics WHERE forum_id = '11' ORDER BY last_at DESC LIMIT 20 OFFSET 80
SELECT topic_id, tag FROM tags WHERE topic_id IN ('1453','4001','4083','3810','2996','218','3654','2198','4047','1057','4922','2172')
UPDATE sessions SET seen = '1767001776' WHERE sid = '62e91fb5357051280c857df70117faf6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '39b07a2a8cd4559ebc9f6ea228519459'
SELECT * FROM users WHERE id = '84' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('972', '84', 'cache lock it''s cache café index lock café index lock slow vacuum how table', '2025-12-29 09:50:13')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '84'
UPDATE topics SET last_at = '2025-12-29 09:50:13' WHERE id = '972'
DELETE FROM cache WHERE k = 'topic:972'
COMMIT
UPDATE sessions SET seen = '1767001813' WHERE sid = '39b07a2a8cd4559ebc9f6ea228519459'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'fe7457419be35aeac08b0b90e6d562cc'
SELECT * FROM users WHERE id = '873' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
DELETE FROM sessions WHERE seen < '1767000410'
UPDATE sessions SET seen = '1767001850' WHERE sid = 'fe7457419be35aeac08b0b90e6d562cc'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5d5a2c6d987d1c5653f50a8aad1e887b'
SELECT * FROM users WHERE id = '868' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '868' AND post_id = '36938'
INSERT INTO likes VALUES ('868', '36938')
UPDATE sessions SET seen = '1767001887' WHERE sid = '5d5a2c6d987d1c5653f50a8aad1e887b'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '18a6855dfd16c26e3e6fd43194c57c79'
SELECT * FROM users WHERE id = '98' LIMIT 1
SELECT * FROM topics WHERE id = '4301'
UPDATE topics SET views = views + 1 WHERE id = '4301'
SELECT * FROM posts WHERE topic_id = '4301' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('213','547','682')
UPDATE sessions SET seen = '1767001924' WHERE sid = '18a6855dfd16c26e3e6fd43194c57c79'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '272bf4e25c504fc5c559593faf84fa91'
SELECT * FROM users WHERE id = '812' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '7'
SELECT id, title FROM topics WHERE forum_id = '7' ORDER BY last_at DESC LIMIT 20 OFFSET 60
SELECT topic_id, tag FROM tags WHERE topic_id IN ('4820','2171','1005','3550','4434','4583','2528','3526','3545')
UPDATE sessions SET seen = '1767001961' WHERE sid = '272bf4e25c504fc5c559593faf84fa91'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'ec993c31e6286e57a8bbc98a3e8a584e'
SELECT * FROM users WHERE id = '80' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%thanks%' LIMIT 10
UPDATE sessions SET seen = '1767001998' WHERE sid = 'ec993c31e6286e57a8bbc98a3e8a584e'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2c81dc14a1ff1ce0037139248e101491'
SELECT * FROM users WHERE id = '710' LIMIT 1
SELECT * FROM topics WHERE id = '3460'
UPDATE topics SET views = views + 1 WHERE id = '3460'
SELECT * FROM posts WHERE topic_id = '3460' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('787','173','268')
UPDATE sessions SET seen = '1767002035' WHERE sid = '2c81dc14a1ff1ce0037139248e101491'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2dfcdc7b6113aa2add0e9991da956c49'
SELECT * FROM users WHERE id = '29' LIMIT 1
SELECT v FROM cache WHERE k = 'user:29' AND expires > '1767002072'
INSERT INTO cache VALUES ('user:29', '{"id":29,"n":"caf\u00e9"}', '1767002372') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767002072' WHERE sid = '2dfcdc7b6113aa2add0e9991da956c49'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'd263ffafd97285c107fc1028f7c18012'
SELECT * FROM users WHERE id = '281' LIMIT 1
DELETE FROM sessions WHERE seen < '1767000669'
UPDATE sessions SET seen = '1767002109' WHERE sid = 'd263ffafd97285c107fc1028f7c18012'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'e967f5f89c2ad484585096dc9dd30004'
SELECT * FROM users WHERE id = '347' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%index%' LIMIT 10
UPDATE sessions SET seen = '1767002146' WHERE sid = 'e967f5f89c2ad484585096dc9dd30004'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'b05e42365657a6dba9c8b043f6d50ef8'
SELECT * FROM users WHERE id = '609' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
UPDATE users SET name = 'help', email = 'u609@example.com' WHERE id = '609'
INSERT INTO audit VALUES ('609', 'profile', '192.0.2.51', '1767002183')
UPDATE sessions SET seen = '1767002183' WHERE sid = 'b05e42365657a6dba9c8b043f6d50ef8'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7add1c6babb5e056bed9cb7ede1e1907'
SELECT * FROM users WHERE id = '679' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '679' AND post_id = '641'
INSERT INTO likes VALUES ('679', '641')
UPDATE sessions SET seen = '1767002220' WHERE sid = '7add1c6babb5e056bed9cb7ede1e1907'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'fb1baa52e98752f6ee6ba5a64017e166'
SELECT * FROM users WHERE id = '421' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT count(*) FROM topics WHERE forum_id = '9'
SELECT id, title FROM topics WHERE forum_id = '12' ORDER BY last_at DESC LIMIT 20 OFFSET 40
SELECT topic_id, tag FROM tags WHERE topic_id IN ('943','3373','4594','308','702','319','3790','4713')
UPDATE sessions SET seen = '1767002257' WHERE sid = 'fb1baa52e98752f6ee6ba5a64017e166'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2d17c7241e99ebeacf75ad304e9d9e1d'
SELECT * FROM users WHERE id = '513' LIMIT 1
SELECT * FROM topics WHERE id = '4839'
UPDATE topics SET views = views + 1 WHERE id = '4839'
SELECT * FROM posts WHERE topic_id = '4839' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('228','417','380','362')
UPDATE sessions SET seen = '1767002294' WHERE sid = '2d17c7241e99ebeacf75ad304e9d9e1d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'b8d847460972eb27ce7434dc8932add6'
SELECT * FROM users WHERE id = '475' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '475' AND post_id = '38174'
INSERT INTO likes VALUES ('475', '38174')
UPDATE sessions SET seen = '1767002331' WHERE sid = 'b8d847460972eb27ce7434dc8932add6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '3aee197eb23d8929027d41748785f783'
SELECT * FROM users WHERE id = '838' LIMIT 1
DELETE FROM sessions WHERE seen < '1767000928'
UPDATE sessions SET seen = '1767002368' WHERE sid = '3aee197eb23d8929027d41748785f783'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '65ebfc879a029f81191dd516d9d568a6'
SELECT * FROM users WHERE id = '177' LIMIT 1
SELECT v FROM cache WHERE k = 'user:177' AND expires > '1767002405'
INSERT INTO cache VALUES ('user:177', '{"id":177,"n":"slow"}', '1767002705') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767002405' WHERE sid = '65ebfc879a029f81191dd516d9d568a6'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'b786d1dec95e50a755629fc37b522ca3'
SELECT * FROM users WHERE id = '800' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT * FROM topics WHERE id = '463'
UPDATE topics SET views = views + 1 WHERE id = '463'
SELECT * FROM posts WHERE topic_id = '463' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('719','124','465','624','387','885','513')
UPDATE sessions SET seen = '1767002442' WHERE sid = 'b786d1dec95e50a755629fc37b522ca3'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'eadb82aaf3a73512cbe8b13b8a7e3fba'
SELECT * FROM users WHERE id = '121' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT 1 FROM likes WHERE user_id = '121' AND post_id = '6102'
INSERT INTO likes VALUES ('121', '6102')
UPDATE sessions SET seen = '1767002479' WHERE sid = 'eadb82aaf3a73512cbe8b13b8a7e3fba'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c10890deae954d78d95446382eb876fe'
SELECT * FROM users WHERE id = '900' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%cache%' LIMIT 10
UPDATE sessions SET seen = '1767002516' WHERE sid = 'c10890deae954d78d95446382eb876fe'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '96999ae9589d2a86f7501cd0631f011c'
SELECT * FROM users WHERE id = '883' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%index%' LIMIT 10
UPDATE sessions SET seen = '1767002553' WHERE sid = '96999ae9589d2a86f7501cd0631f011c'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'bd4c17707624f04e84205360a5ae386f'
SELECT * FROM users WHERE id = '598' LIMIT 1
SELECT v FROM cache WHERE k = 'user:598' AND expires > '1767002590'
INSERT INTO cache VALUES ('user:598', '{"id":598,"n":"index"}', '1767002890') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767002590' WHERE sid = 'bd4c17707624f04e84205360a5ae386f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'bb544300bf0aeea56c97a98bb9d3c86d'
SELECT * FROM users WHERE id = '231' LIMIT 1
SELECT * FROM topics WHERE id = '1886'
UPDATE topics SET views = views + 1 WHERE id = '1886'
SELECT * FROM posts WHERE topic_id = '1886' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('498')
UPDATE sessions SET seen = '1767002627' WHERE sid = 'bb544300bf0aeea56c97a98bb9d3c86d'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '319b75b85ecdac31c86d01e696c3e927'
SELECT * FROM users WHERE id = '510' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '510' AND post_id = '21847'
DELETE FROM likes WHERE user_id = '510' AND post_id = '21847'
UPDATE sessions SET seen = '1767002664' WHERE sid = '319b75b85ecdac31c86d01e696c3e927'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7876307552ebba7cfba7166b910f9022'
SELECT * FROM users WHERE id = '92' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '6'
SELECT id, title FROM topics WHERE forum_id = '11' ORDER BY title LIMIT 20 OFFSET 60
SELECT topic_id, tag FROM tags WHERE topic_id IN ('401','4857','2613','2760','3857','3771','986','3551')
UPDATE sessions SET seen = '1767002701' WHERE sid = '7876307552ebba7cfba7166b910f9022'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '84fdf34a8201f0fe8ba741970cd17dfa'
SELECT * FROM users WHERE id = '334' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('1779', '334', 'cache how vacuum café O''Neil query how query café why O''Neil it''s how vacuum', '2025-12-29 10:05:38')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '334'
UPDATE topics SET last_at = '2025-12-29 10:05:38' WHERE id = '1779'
DELETE FROM cache WHERE k = 'topic:1779'
COMMIT
UPDATE sessions SET seen = '1767002738' WHERE sid = '84fdf34a8201f0fe8ba741970cd17dfa'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7c4d464f8886e72528c5a58f55a37b11'
SELECT * FROM users WHERE id = '162' LIMIT 1
DELETE FROM sessions WHERE seen < '1767001335'
UPDATE sessions SET seen = '1767002775' WHERE sid = '7c4d464f8886e72528c5a58f55a37b11'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '437f57809f82b9e2947f70fd488eb536'
SELECT * FROM users WHERE id = '5' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%it''s%' LIMIT 10
UPDATE sessions SET seen = '1767002812' WHERE sid = '437f57809f82b9e2947f70fd488eb536'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c655c94ce843d593183b01d188bb4d22'
SELECT * FROM users WHERE id = '21' LIMIT 1
DELETE FROM sessions WHERE seen < '1767001409'
UPDATE sessions SET seen = '1767002849' WHERE sid = 'c655c94ce843d593183b01d188bb4d22'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2170d89959dff464669baa308b36cdcd'
SELECT * FROM users WHERE id = '96' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%why%' LIMIT 10
UPDATE sessions SET seen = '1767002886' WHERE sid = '2170d89959dff464669baa308b36cdcd'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '8e69999c6c64793e2a60f3c9450dfb1e'
SELECT * FROM users WHERE id = '707' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '8'
SELECT id, title FROM topics WHERE forum_id = '9' ORDER BY title LIMIT 20 OFFSET 100
SELECT topic_id, tag FROM tags WHERE topic_id IN ('2390','4254','1128','1898','911','4815')
UPDATE sessions SET seen = '1767002923' WHERE sid = '8e69999c6c64793e2a60f3c9450dfb1e'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c141418da80215063147e4dca6d36c51'
SELECT * FROM users WHERE id = '303' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('2925', '303', 'query why row plan vacuum lock lock 100% vacuum', '2025-12-29 10:09:20')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '303'
UPDATE topics SET last_at = '2025-12-29 10:09:20' WHERE id = '2925'
DELETE FROM cache WHERE k = 'topic:2925'
COMMIT
UPDATE sessions SET seen = '1767002960' WHERE sid = 'c141418da80215063147e4dca6d36c51'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'aaf676de4f747b4bb92b3e4f2f12a28e'
SELECT * FROM users WHERE id = '239' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT * FROM topics WHERE id = '2916'
UPDATE topics SET views = views + 1 WHERE id = '2916'
SELECT * FROM posts WHERE topic_id = '2916' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('1','206')
UPDATE sessions SET seen = '1767002997' WHERE sid = 'aaf676de4f747b4bb92b3e4f2f12a28e'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '87599f8434ef5ac4d8a74976c64ea2a4'
SELECT * FROM users WHERE id = '570' LIMIT 1
DELETE FROM sessions WHERE seen < '1767001594'
UPDATE sessions SET seen = '1767003034' WHERE sid = '87599f8434ef5ac4d8a74976c64ea2a4'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'ceb9ab642ec8de6cb227de632e67fcff'
SELECT * FROM users WHERE id = '248' LIMIT 1
SELECT * FROM topics WHERE id = '4403'
UPDATE topics SET views = views + 1 WHERE id = '4403'
SELECT * FROM posts WHERE topic_id = '4403' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('278','329','684','243','69','27')
UPDATE sessions SET seen = '1767003071' WHERE sid = 'ceb9ab642ec8de6cb227de632e67fcff'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '437f57809f82b9e2947f70fd488eb536'
SELECT * FROM users WHERE id = '5' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT v FROM cache WHERE k = 'user:5' AND expires > '1767003108'
INSERT INTO cache VALUES ('user:5', '{"id":5,"n":"plan"}', '1767003408') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767003108' WHERE sid = '437f57809f82b9e2947f70fd488eb536'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '1154f9117e2ba379bc0118870e661574'
SELECT * FROM users WHERE id = '549' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
SELECT * FROM topics WHERE id = '2598'
UPDATE topics SET views = views + 1 WHERE id = '2598'
SELECT * FROM posts WHERE topic_id = '2598' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('245','219','860')
UPDATE sessions SET seen = '1767003145' WHERE sid = '1154f9117e2ba379bc0118870e661574'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5338f35375997c7c3d42012ee931136f'
SELECT * FROM users WHERE id = '28' LIMIT 1
UPDATE users SET email = 'u28@example.com' WHERE id = '28'
INSERT INTO audit VALUES ('28', 'profile', NULL, '1767003182')
UPDATE sessions SET seen = '1767003182' WHERE sid = '5338f35375997c7c3d42012ee931136f'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '6d5ab1830c1ceec7763e61d0340c815c'
SELECT * FROM users WHERE id = '135' LIMIT 1
SELECT value FROM options WHERE name = 'site_name'
DELETE FROM sessions WHERE seen < '1767001779'
UPDATE sessions SET seen = '1767003219' WHERE sid = '6d5ab1830c1ceec7763e61d0340c815c'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '7dfb206b3d3cbaba74c292f172ec9812'
SELECT * FROM users WHERE id = '471' LIMIT 1
UPDATE users SET name = 'cache', seen = '2025-12-29 10:14:16' WHERE id = '471'
INSERT INTO audit VALUES ('471', 'profile', '192.0.2.248', '1767003256')
UPDATE sessions SET seen = '1767003256' WHERE sid = '7dfb206b3d3cbaba74c292f172ec9812'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '8c403f6102480a722bc8edc7f0d15aeb'
SELECT * FROM users WHERE id = '335' LIMIT 1
SELECT v FROM cache WHERE k = 'user:335' AND expires > '1767003293'
INSERT INTO cache VALUES ('user:335', '{"id":335,"n":"plan"}', '1767003593') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767003293' WHERE sid = '8c403f6102480a722bc8edc7f0d15aeb'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'eb2a0024d3fcfeb80e6954923805db54'
SELECT * FROM users WHERE id = '542' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
DELETE FROM sessions WHERE seen < '1767001890'
UPDATE sessions SET seen = '1767003330' WHERE sid = 'eb2a0024d3fcfeb80e6954923805db54'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '9a9f50f2eeec6136eecb83817032416b'
SELECT * FROM users WHERE id = '743' LIMIT 1
DELETE FROM sessions WHERE seen < '1767001927'
UPDATE sessions SET seen = '1767003367' WHERE sid = '9a9f50f2eeec6136eecb83817032416b'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '8a3cd7effb803388bdc2d4b75816fd5c'
SELECT * FROM users WHERE id = '835' LIMIT 1
SELECT value FROM options WHERE name = 'theme'
SELECT v FROM cache WHERE k = 'user:835' AND expires > '1767003404'
INSERT INTO cache VALUES ('user:835', '{"id":835,"n":"100%"}', '1767003704') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767003404' WHERE sid = '8a3cd7effb803388bdc2d4b75816fd5c'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '1b7bb3541a3ac8c5681c7e2dd28c90fb'
SELECT * FROM users WHERE id = '559' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('3168', '559', 'it''s plan cache how 100% thanks cache row table', '2025-12-29 10:17:21')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '559'
UPDATE topics SET last_at = '2025-12-29 10:17:21' WHERE id = '3168'
DELETE FROM cache WHERE k = 'topic:3168'
COMMIT
UPDATE sessions SET seen = '1767003441' WHERE sid = '1b7bb3541a3ac8c5681c7e2dd28c90fb'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '14488181b9d05049b8f81d9d2509083a'
SELECT * FROM users WHERE id = '221' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('30', '221', 'vacuum plan lock table why slow cache plan slow it''s query vacuum query plan', '2025-12-29 10:17:58')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '221'
UPDATE topics SET last_at = '2025-12-29 10:17:58' WHERE id = '30'
DELETE FROM cache WHERE k = 'topic:30'
COMMIT
UPDATE sessions SET seen = '1767003478' WHERE sid = '14488181b9d05049b8f81d9d2509083a'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '1dafe642879175ddd31d3ac4617663e8'
SELECT * FROM users WHERE id = '621' LIMIT 1
SELECT value FROM options WHERE name = 'locale'
SELECT v FROM cache WHERE k = 'user:621' AND expires > '1767003515'
INSERT INTO cache VALUES ('user:621', '{"id":621,"n":"help"}', '1767003815') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767003515' WHERE sid = '1dafe642879175ddd31d3ac4617663e8'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'f50c7df27cd232392ae5a4ce94aecf93'
SELECT * FROM users WHERE id = '816' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '816' AND post_id = '26897'
INSERT INTO likes VALUES ('816', '26897')
UPDATE sessions SET seen = '1767003552' WHERE sid = 'f50c7df27cd232392ae5a4ce94aecf93'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5ab5734e4b891572fa023700c358c530'
SELECT * FROM users WHERE id = '872' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
SELECT * FROM topics WHERE id = '3710'
UPDATE topics SET views = views + 1 WHERE id = '3710'
SELECT * FROM posts WHERE topic_id = '3710' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('685','567','274','894','862','572','841','881')
UPDATE sessions SET seen = '1767003589' WHERE sid = '5ab5734e4b891572fa023700c358c530'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '18a6855dfd16c26e3e6fd43194c57c79'
SELECT * FROM users WHERE id = '98' LIMIT 1
SELECT value FROM options WHERE name = 'timezone'
UPDATE users SET name = 'plan', seen = '2025-12-29 10:20:26' WHERE id = '98'
INSERT INTO audit VALUES ('98', 'profile', '192.0.2.46', '1767003626')
UPDATE sessions SET seen = '1767003626' WHERE sid = '18a6855dfd16c26e3e6fd43194c57c79'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c54e205d4f1017de802fb891ed2e4ffc'
SELECT * FROM users WHERE id = '357' LIMIT 1
SELECT value FROM options WHERE name = 'site_name'
SELECT count(*) FROM topics WHERE forum_id = '10'
SELECT id, title FROM topics WHERE forum_id = '4' ORDER BY last_at DESC LIMIT 20 OFFSET 100
SELECT topic_id, tag FROM tags WHERE topic_id IN ('4817','3646','1218','2019','1080','4736','728','1603','3500','4967')
UPDATE sessions SET seen = '1767003663' WHERE sid = 'c54e205d4f1017de802fb891ed2e4ffc'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'fb5b2995a9e49e93f5c8b332c2b53983'
SELECT * FROM users WHERE id = '285' LIMIT 1
SELECT 1 FROM likes WHERE user_id = '285' AND post_id = '24200'
DELETE FROM likes WHERE user_id = '285' AND post_id = '24200'
UPDATE sessions SET seen = '1767003700' WHERE sid = 'fb5b2995a9e49e93f5c8b332c2b53983'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '718ff1fabb4fc1fc97ef02328adccdff'
SELECT * FROM users WHERE id = '202' LIMIT 1
SELECT v FROM cache WHERE k = 'user:202' AND expires > '1767003737'
INSERT INTO cache VALUES ('user:202', '{"id":202,"n":"O''Neil"}', '1767004037') ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v
UPDATE sessions SET seen = '1767003737' WHERE sid = '718ff1fabb4fc1fc97ef02328adccdff'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'db71a423167656315a57481ee8e27459'
SELECT * FROM users WHERE id = '858' LIMIT 1
SELECT * FROM topics WHERE id = '1980'
UPDATE topics SET views = views + 1 WHERE id = '1980'
SELECT * FROM posts WHERE topic_id = '1980' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('890','557')
UPDATE sessions SET seen = '1767003774' WHERE sid = 'db71a423167656315a57481ee8e27459'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'a1a4b0b8357dda28641df8175d500ce7'
SELECT * FROM users WHERE id = '43' LIMIT 1
SELECT id FROM topics WHERE title ILIKE '%cache%' LIMIT 10
UPDATE sessions SET seen = '1767003811' WHERE sid = 'a1a4b0b8357dda28641df8175d500ce7'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'c7a3c874e76e21084195f718675f78b9'
SELECT * FROM users WHERE id = '620' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
DELETE FROM sessions WHERE seen < '1767002408'
UPDATE sessions SET seen = '1767003848' WHERE sid = 'c7a3c874e76e21084195f718675f78b9'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'fb972d299c7fee7d0e3a92c745c98ead'
SELECT * FROM users WHERE id = '468' LIMIT 1
DELETE FROM sessions WHERE seen < '1767002445'
UPDATE sessions SET seen = '1767003885' WHERE sid = 'fb972d299c7fee7d0e3a92c745c98ead'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '41c09fd3b41a0ef81d02d9d33b7d2232'
SELECT * FROM users WHERE id = '535' LIMIT 1
SELECT * FROM topics WHERE id = '3391'
UPDATE topics SET views = views + 1 WHERE id = '3391'
SELECT * FROM posts WHERE topic_id = '3391' ORDER BY id LIMIT 25
SELECT id, name FROM users WHERE id IN ('642')
UPDATE sessions SET seen = '1767003922' WHERE sid = '41c09fd3b41a0ef81d02d9d33b7d2232'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '5c6767fc428872697c8526af027e5190'
SELECT * FROM users WHERE id = '576' LIMIT 1
SELECT count(*) FROM topics WHERE forum_id = '9'
SELECT id, title FROM topics WHERE forum_id = '8' ORDER BY last_at DESC LIMIT 20 OFFSET 0
SELECT topic_id, tag FROM tags WHERE topic_id IN ('3388','2640','2797','522','4818','286','1839','1195','210','4444','1095','2530')
UPDATE sessions SET seen = '1767003959' WHERE sid = '5c6767fc428872697c8526af027e5190'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = 'd20a13d53054a8d80da726089d391c68'
SELECT * FROM users WHERE id = '414' LIMIT 1
SELECT value FROM options WHERE name = 'per_page'
DELETE FROM sessions WHERE seen < '1767002556'
UPDATE sessions SET seen = '1767003996' WHERE sid = 'd20a13d53054a8d80da726089d391c68'
SET NAMES 'utf8'
SELECT data FROM sessions WHERE sid = '2b4c752250e678a360622be5f55f24d8'
SELECT * FROM users WHERE id = '490' LIMIT 1
BEGIN
INSERT INTO posts (topic_id, user_id, body, at) VALUES ('952', '490', 'lock table plan O''Neil help', '2025-12-29 10:27:13')
SELECT currval('posts_id_seq')
UPDATE users SET posts = posts + 1 WHERE id = '490'
UPDATE topics SET last_at = '2025-12-29 10:27:13' WHERE id = '952'
DELETE FROM cache WHERE k = 'topic:952'
COMMIT
UPDATE sessions SET seen = '1767004033' WHERE sid = '2b4c752250e678a360622be5f55f24d8'
