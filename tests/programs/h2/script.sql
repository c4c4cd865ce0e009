CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(40) UNIQUE, joined DATE);
CREATE TABLE purchase (id INT AUTO_INCREMENT PRIMARY KEY, customer INT REFERENCES customer, price DECIMAL(9, 2));
INSERT INTO customer SELECT x, '顾客 ' || x, DATEADD(DAY, x * 17, DATE '2019-12-31') FROM SYSTEM_RANGE(1, 100);
INSERT INTO purchase (customer, price) SELECT MOD(x * x, 100) + 1, MOD(x * 7919, 10007) / 100.0 FROM SYSTEM_RANGE(1, 2000);
INSERT INTO customer VALUES (1, 'twice', NULL);
INSERT INTO purchase (customer, price) VALUES (999, 1);
CREATE INDEX by_price ON purchase (price)

SET AUTOCOMMIT OFF;
DELETE FROM purchase WHERE price > 50;
ROLLBACK;
UPDATE purchase SET price = price * 1.19 WHERE MOD(id, 3) = 0;
COMMIT

SELECT name, joined, COUNT(*), SUM(price), RANK() OVER (ORDER BY SUM(price) DESC) FROM customer c JOIN purchase p ON p.customer = c.id GROUP BY c.id ORDER BY 5 LIMIT 5;
WITH RECURSIVE f (n, product) AS (SELECT 1, CAST(1 AS BIGINT) UNION ALL SELECT n + 1, product * (n + 1) FROM f WHERE n < 20) SELECT product FROM f WHERE n > 18;
SELECT MEDIAN(price), ROUND(STDDEV_POP(price), 6), JSON_OBJECT('top': MAX(price)) FROM purchase;
SELECT RAWTOHEX(HASH('SHA-256', LISTAGG(name) WITHIN GROUP (ORDER BY id))) FROM customer WHERE name REGEXP '[13]$';
SELECT 1 / 0
