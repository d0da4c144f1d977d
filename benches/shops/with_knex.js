// A shop on Knex. Each line of its input is a request, in JSON.
const readline = require("node:readline");

const database = require("knex")({ client: "pg", connection: {} });

async function checkOut(customer, { ids, note, status }, transaction) {
  const products = await transaction("products").whereIn("id", ids).orderBy("id");
  const fields = { customer_id: customer.id, status: "new", placed_at: new Date(), note };
  const [order] = await transaction("orders").insert(fields).returning("id");
  const items = products.map(({ id, price }) => {
    return { order_id: order.id, product_id: id, quantity: 1 + (id % 3), price };
  });
  await transaction("items").insert(items);
  await transaction("products").where({ id: products[0].id }).decrement("stock", 1);
  await transaction("orders").where({ id: order.id }).update({ status });
  return order.id;
}

async function serve(request) {
  const customer = await database("customers").where({ email: request.email }).first();
  switch (request.page) {
    case "product":
      return (await database("products").where({ id: request.id }).first()).title;
    case "order": {
      const items = database("items").join("products", "products.id", "items.product_id");
      return items.where({ order_id: request.id }).orderBy("items.id").pluck("title");
    }
    case "history": {
      const orders = database("orders").where({ customer_id: customer.id, status: request.status });
      return orders.orderBy("id", "desc").limit(10).pluck("id");
    }
    case "list":
      return database("products").whereIn("id", request.ids).orderBy("id").pluck("stock");
    case "checkout":
      return database.transaction((transaction) => checkOut(customer, request, transaction));
  }
}

async function main() {
  for await (const line of readline.createInterface(process.stdin)) {
    console.log(JSON.stringify(await serve(JSON.parse(line))));
  }
  await database.destroy();
}

main();
