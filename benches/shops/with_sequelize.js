// A shop on Sequelize. Each line of its input is a request, in JSON.
const readline = require("node:readline");
const { Sequelize, DataTypes } = require("sequelize");

const { PGHOST, PGPORT } = process.env;
const database = new Sequelize(`postgres://postgres@${PGHOST}:${PGPORT}/postgres`, {
  logging: false,
  define: { underscored: true, timestamps: false },
});
const { DATE, DECIMAL, ENUM, INTEGER, TEXT } = DataTypes;
const Customer = database.define("customer", { email: TEXT, name: TEXT });
const Product = database.define("product", { title: TEXT, price: DECIMAL, stock: INTEGER });
const Item = database.define("item", { orderId: INTEGER, quantity: INTEGER, price: DECIMAL });
const Order = database.define("order", {
  customerId: INTEGER,
  status: ENUM("new", "paid", "shipped", "done", "cancelled"),
  placedAt: DATE,
  note: TEXT,
});
Item.belongsTo(Product);

async function checkOut(customer, { ids, note, status }, transaction) {
  const products = await Product.findAll({ where: { id: ids }, order: ["id"], transaction });
  const fields = { customerId: customer.id, status: "new", placedAt: new Date(), note };
  const order = await Order.create(fields, { transaction });
  const items = products.map(({ id, price }) => {
    return { orderId: order.id, productId: id, quantity: 1 + (id % 3), price };
  });
  await Item.bulkCreate(items, { transaction });
  await products[0].decrement("stock", { transaction });
  await order.update({ status }, { transaction });
  return order.id;
}

async function serve(request) {
  const customer = await Customer.findOne({ where: { email: request.email } });
  switch (request.page) {
    case "product":
      return (await Product.findByPk(request.id)).title;
    case "order": {
      const where = { orderId: request.id };
      const items = await Item.findAll({ where, include: Product, order: ["id"] });
      return items.map((item) => item.product.title);
    }
    case "history": {
      const where = { customerId: customer.id, status: request.status };
      const orders = await Order.findAll({ where, order: [["id", "DESC"]], limit: 10 });
      return orders.map((order) => order.id);
    }
    case "list": {
      const products = await Product.findAll({ where: { id: request.ids }, order: ["id"] });
      return products.map((product) => product.stock);
    }
    case "checkout":
      return database.transaction((transaction) => checkOut(customer, request, transaction));
  }
}

async function main() {
  for await (const line of readline.createInterface(process.stdin)) {
    console.log(JSON.stringify(await serve(JSON.parse(line))));
  }
  await database.close();
}

main();
