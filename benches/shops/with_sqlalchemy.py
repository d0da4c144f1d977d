"""A shop on SQLAlchemy with psycopg2. Each line of its input is a request, in JSON."""
import datetime
import decimal
import json
import sys
from typing import Any

from sqlalchemy import DateTime, Enum, ForeignKey, create_engine, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, joinedload, mapped_column, relationship

STATUS: Enum = Enum("new", "paid", "shipped", "done", "cancelled", name="order_status")


class Base(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


class Customer(Base):
    __tablename__ = "customers"
    email: Mapped[str]
    name: Mapped[str]


class Product(Base):
    __tablename__ = "products"
    title: Mapped[str]
    price: Mapped[decimal.Decimal]
    stock: Mapped[int]


class Item(Base):
    __tablename__ = "items"
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))
    product_id: Mapped[int] = mapped_column(ForeignKey("products.id"))
    quantity: Mapped[int]
    price: Mapped[decimal.Decimal]
    product: Mapped[Product] = relationship()


class Order(Base):
    __tablename__ = "orders"
    customer_id: Mapped[int] = mapped_column(ForeignKey("customers.id"))
    status: Mapped[str] = mapped_column(STATUS)
    placed_at: Mapped[datetime.datetime] = mapped_column(DateTime(timezone=True))
    note: Mapped[str | None]
    items: Mapped[list[Item]] = relationship()


def products_in(session: Session, ids: list[int]) -> list[Product]:
    return list(session.scalars(select(Product).where(Product.id.in_(ids)).order_by(Product.id)))


def serve(session: Session, request: dict[str, Any]) -> object:
    customer = session.scalars(select(Customer).filter_by(email=request["email"]).limit(1)).one()
    match request["page"]:
        case "product":
            return session.get_one(Product, request["id"]).title
        case "order":
            query = select(Item).filter_by(order_id=request["id"]).options(joinedload(Item.product))
            return [item.product.title for item in session.scalars(query.order_by(Item.id))]
        case "history":
            query = select(Order).filter_by(customer_id=customer.id, status=request["status"])
            return [order.id for order in session.scalars(query.order_by(Order.id.desc()).limit(10))]
        case "list":
            return [product.stock for product in products_in(session, request["ids"])]
        case "checkout":
            products = products_in(session, request["ids"])
            items = [Item(product=each, quantity=1 + each.id % 3, price=each.price) for each in products]
            now = datetime.datetime.now(datetime.UTC)
            order = Order(customer_id=customer.id, status="new", placed_at=now, note=request["note"], items=items)
            session.add(order)
            session.flush()
            products[0].stock = Product.stock - 1
            order.status = request["status"]
            return order.id


def main() -> None:
    engine = create_engine("postgresql+psycopg2://")
    for line in sys.stdin:
        with Session(engine) as session, session.begin():
            print(serve(session, json.loads(line)))


main()
