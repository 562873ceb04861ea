FROM python:3.12.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/puzzlefarm UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.12.11-slim-bookworm
# Books need it for names in Greek and Cyrillic.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home farm
COPY --from=build /opt/puzzlefarm /opt/puzzlefarm
ENV PATH=/opt/puzzlefarm/bin:$PATH
USER 10001
WORKDIR /home/farm
RUN puzzlefarm compile
CMD ["puzzlefarm", "--help"]
