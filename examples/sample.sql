SELECT name FROM users WHERE id = 42 AND created_at > DATE '2024-01-01' ORDER BY 1;
UPDATE orders SET total = -19.99, note = E'it\'s late' WHERE id = 3000000000;
