CREATE TABLE ledger (account text NOT NULL, cents bigint NOT NULL);
CREATE TABLE orders (number serial PRIMARY KEY, customer text, skus text[], payment text);
