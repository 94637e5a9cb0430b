-- Loads the file "orders" into normal tables, changes them, and reports on them.
CREATE TABLE raw(id INTEGER PRIMARY KEY, customer TEXT, region TEXT, item TEXT, amount INT,
                 price REAL, day TEXT, state TEXT);
.import --csv orders raw
PRAGMA foreign_keys = ON;
PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, region TEXT COLLATE NOCASE);
CREATE TABLE items(name TEXT PRIMARY KEY, price REAL CHECK (price > 0), sold INT DEFAULT 0) WITHOUT ROWID;
CREATE TABLE sales(id INTEGER PRIMARY KEY, customer INT REFERENCES customers ON DELETE CASCADE,
                   item TEXT REFERENCES items, amount INT, day TEXT, state TEXT);
CREATE INDEX by_customer ON sales(customer, day);
CREATE TRIGGER count_sold AFTER INSERT ON sales WHEN new.state <> 'returned'
  BEGIN UPDATE items SET sold = sold + new.amount WHERE name = new.item; END;
INSERT INTO customers(name, region) SELECT DISTINCT customer, region FROM raw;
INSERT INTO items(name, price) SELECT item, price FROM raw WHERE true
  ON CONFLICT(name) DO UPDATE SET price = max(price, excluded.price);
INSERT INTO sales SELECT r.id, c.id, item, amount, day, state FROM raw r JOIN customers c ON c.name = r.customer;
CREATE VIEW revenue AS SELECT s.*, c.name, c.region, amount * price AS total
  FROM sales s, customers c, items i WHERE c.id = s.customer AND i.name = s.item;
COMMIT;
ANALYZE;
.headers on
.mode column
SELECT region, strftime('%m', day) AS month, count(*), round(sum(total), 2), round(avg(total), 1)
  FROM revenue WHERE state IN ('paid', 'sent') GROUP BY 1, 2 HAVING count(*) > 10 ORDER BY 4 DESC LIMIT 20;
SELECT name, rank() OVER (PARTITION BY region ORDER BY spent DESC), sum(spent) OVER (ORDER BY name ROWS 2 PRECEDING)
  FROM (SELECT name, region, sum(total) AS spent FROM revenue GROUP BY name) ORDER BY 2, 1 LIMIT 15;
.mode csv
SELECT upper(c.name), coalesce(max(s.day), 'never') FROM customers c
  LEFT JOIN sales s ON s.customer = c.id AND s.day BETWEEN '2024-03-01' AND '2024-03-31'
  WHERE c.name LIKE '%77%' AND NOT EXISTS (SELECT 1 FROM sales WHERE customer = c.id AND amount > 7) GROUP BY c.id;
WITH RECURSIVE days(day) AS (VALUES ('2024-01-01') UNION ALL SELECT date(day, '+9 days') FROM days WHERE day < '2024-03')
  SELECT day, (SELECT group_concat(substr(item, 5)) FROM sales WHERE sales.day = days.day AND amount > 6) FROM days;
SELECT item FROM sales WHERE id < 50 OR customer = 7 EXCEPT SELECT name FROM items WHERE sold > 150 ORDER BY 1;
SELECT value ->> 'type', count(DISTINCT length(value ->> 'name'))
  FROM json_each((SELECT value FROM json_each(CAST(readfile('data.json') AS TEXT)))) GROUP BY 1;
UPDATE sales SET state = CASE WHEN day < '2024-06' THEN 'archived' ELSE printf('%s!', state) END WHERE amount % 3 = 0;
DELETE FROM customers WHERE id IN (SELECT customer FROM sales GROUP BY customer HAVING count(*) < 5);
ALTER TABLE items ADD COLUMN note TEXT;
DROP TABLE raw;
VACUUM;
.dump items
