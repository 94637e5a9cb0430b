-- PostgreSQL's workload. It loads the file "orders" into normal tables, changes them, and reports.
-- An empty line ends each group of statements.
CREATE TABLE raw(id int PRIMARY KEY, customer text, region text, item text, amount int,
                 price numeric(8, 2), day date, state text);
COPY raw FROM 'orders' (FORMAT csv);
CREATE TABLE customers(id serial PRIMARY KEY, name text NOT NULL UNIQUE, region text);
CREATE TABLE items(name text PRIMARY KEY, price numeric CHECK (price > 0));
CREATE TABLE sales(id int PRIMARY KEY, customer int REFERENCES customers ON DELETE CASCADE,
                   item text REFERENCES items, amount int, day date, state text);
CREATE INDEX ON sales(customer, day);
INSERT INTO customers(name, region) SELECT customer, min(region) FROM raw GROUP BY 1 ORDER BY 1;
INSERT INTO items SELECT item, max(price) FROM raw GROUP BY 1;
INSERT INTO sales SELECT r.id, c.id, item, amount, day, state FROM raw r JOIN customers c ON c.name = r.customer;
CREATE VIEW revenue AS SELECT s.*, c.name, c.region, amount * price AS total
  FROM sales s, customers c, items i WHERE c.id = s.customer AND i.name = s.item;
ANALYZE customers, items, sales;

SELECT region, to_char(day, 'MM'), count(*), sum(total), round(avg(total), 1) FROM revenue
  WHERE state IN ('paid', 'sent') GROUP BY 1, 2 HAVING count(*) > 10 ORDER BY 4 DESC, 1, 2 LIMIT 20;
SELECT name, rank() OVER (PARTITION BY region ORDER BY spent DESC), sum(spent) OVER (ORDER BY name ROWS 2 PRECEDING)
  FROM (SELECT name, region, sum(total) AS spent FROM revenue GROUP BY 1, 2) spending ORDER BY 2, 1 LIMIT 15;
SELECT upper(c.name), max(s.day) FROM customers c
  LEFT JOIN sales s ON s.customer = c.id AND s.day BETWEEN '2024-03-01' AND '2024-03-31'
  WHERE c.name LIKE '%77%' AND NOT EXISTS (SELECT FROM sales WHERE customer = c.id AND amount > 7)
  GROUP BY c.id ORDER BY 1;
SELECT entry ->> 'type', count(DISTINCT length(entry ->> 'name'))
  FROM jsonb_each(pg_read_file('data.json')::jsonb), jsonb_array_elements(value) entry GROUP BY 1 ORDER BY 1;

-- Each call parses and plans a short query, as an application's requests do.
SELECT count(*) FROM customers, ts_stat(format(
  'SELECT array_to_tsvector(ARRAY[item, total::text]) FROM revenue WHERE customer = %s ORDER BY day, id LIMIT 3', id));

UPDATE sales SET state = CASE WHEN day < '2024-06-01' THEN 'archived' ELSE state || '!' END WHERE amount % 3 = 0;
DELETE FROM customers WHERE id IN (SELECT customer FROM sales GROUP BY 1 HAVING count(*) < 5);
SELECT state, count(*), sum(amount) FROM sales GROUP BY 1 ORDER BY 1;

