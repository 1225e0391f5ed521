openapi: 3.1.0
info:
  title: Meshkeep store API
  version: "1"
  description: >-
    Reads and writes the stored world without being a worker. Reads are fresh and complete, or they get 503.
    A write is answered once it is durable.
security:
  - bearer: []
  - nebulaToken: []
paths:
  /api/store/status:
    get:
      operationId: status
      summary: Whether the store answers, and how many records it has. Needs the read role.
      parameters: [{$ref: "#/components/parameters/stale"}]
      responses:
        "200":
          description: The status. While the store is not connected, the count is null and a reason is given.
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
                  backend: {enum: [rocksdb, postgres]}
                  connected: {type: boolean}
                  count: {type: [integer, "null"]}
                  reason: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/store/record:
    get:
      operationId: getRecord
      summary: One record. Needs the read role.
      parameters:
        - {name: key, in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The record, or null if there is none.
          content:
            application/json:
              schema:
                type: object
                properties:
                  record: {oneOf: [{$ref: "#/components/schemas/Record"}, {type: "null"}]}
        default: {$ref: "#/components/responses/Error"}
  /api/store/containers:
    post:
      operationId: readContainers
      summary: The records that stand in some containers, without their cargo. Needs the read role.
      parameters: [{$ref: "#/components/parameters/stale"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {ids: {description: "The empty id gives the records in no container and no carrier.", type: array, maxItems: 256, items: {type: string}}}}
      responses:
        "200": {$ref: "#/components/responses/Records"}
        default: {$ref: "#/components/responses/Error"}
  /api/store/carried:
    post:
      operationId: readCarried
      summary: The records that ride directly in some entities. Needs the read role.
      parameters: [{$ref: "#/components/parameters/stale"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {keys: {type: array, maxItems: 256, items: {type: string}}}}
      responses:
        "200": {$ref: "#/components/responses/Records"}
        default: {$ref: "#/components/responses/Error"}
  /api/store/count:
    get:
      operationId: count
      summary: The number of records in a scope, carried ones included, or in one of its containers. Needs the read role.
      parameters:
        - {name: scope, in: query, description: Empty for the public world., schema: {type: string}}
        - {name: container, in: query, description: Empty for the whole scope., schema: {type: string}}
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The count.
          content:
            application/json:
              schema: {type: object, properties: {ok: {type: boolean}, count: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}
  /api/store/all:
    get:
      operationId: scan
      summary: The records that meet every given condition, in key order. Needs the read role.
      description: It reads page by page while play goes on, so it does not show one moment in time.
      parameters:
        - {name: scope, in: query, description: Empty for the public world., schema: {type: string}}
        - {name: container, in: query, schema: {type: string}}
        - {name: carrier, in: query, schema: {type: string}}
        - {name: type, in: query, description: The prefab name., schema: {type: string}}
        - {name: prefix, in: query, description: The start of the key., schema: {type: string}}
        - {name: owned, in: query, schema: {type: boolean}}
        - name: limit
          in: query
          description: Asks for one page, which may be short before the end. Without it everything is streamed.
          schema: {type: integer, minimum: 1, maximum: 10000}
        - {name: after, in: query, description: The field after of the page before., schema: {type: string}}
        - $ref: "#/components/parameters/stale"
      responses:
        "200": {$ref: "#/components/responses/Records"}
        default: {$ref: "#/components/responses/Error"}
  /api/store/query:
    get:
      operationId: query
      summary: One page of the entities that meet some conditions on their fields. Needs the read role.
      parameters:
        - {name: type, in: query, schema: {type: string}}
        - {name: where, in: query, description: "Such as level>=10. All must hold.", schema: {type: array, items: {type: string}}}
        - {name: search, in: query, description: "A part of the key or display name, in any letter case.", schema: {type: string}}
        - {name: sort, in: query, description: "Such as -gold,name.", schema: {type: string}}
        - {name: select, in: query, description: "The fields that rows are to have, with commas between.", schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
        - {name: after, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/stale"
      responses:
        "200": {$ref: "#/components/responses/Rows"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: queryByValues
      summary: The same, with values in which no character has a meaning. Needs the read role.
      parameters:
        - $ref: "#/components/parameters/stale"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string}
                search: {type: string}
                where:
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    required: [field, operator, values]
                    properties:
                      field: {type: string}
                      operator: {enum: [EQUAL_TO, NOT_EQUAL_TO, LESS_THAN, AT_MOST, GREATER_THAN, AT_LEAST, CONTAINS, STARTS_WITH, ONE_OF]}
                      values: {type: array, items: {type: string}, description: Empty for null.}
                sort: {type: array, maxItems: 4, items: {type: string}}
                select: {type: array, items: {type: string}}
                limit: {type: integer, minimum: 1, maximum: 10000, default: 100}
                after: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Rows"}
        default: {$ref: "#/components/responses/Error"}
  /api/route:
    get:
      operationId: route
      summary: The worker that holds a key, or else the one that it should log in to. Needs the read role.
      parameters:
        - {name: key, in: query, required: true, schema: {type: string}}
        - {name: container, in: query, description: Where the entity starts if it is new or has no place., schema: {type: string}}
      responses:
        "200":
          description: The worker.
          content:
            application/json:
              schema:
                type: object
                properties:
                  workerId: {type: string}
                  address: {type: string}
                  reason: {enum: [HOLDER, CARRIER, CONTAINER, LEAST_LOADED]}
        default: {$ref: "#/components/responses/Error"}
  /api/watch:
    post:
      operationId: watch
      summary: What is in some places or has some keys now, and then each change. Needs the read role.
      description: >-
        An instance serves 64 connections with 262,144 targets in all, and answers 503 beyond that. If the watched entities
        outgrow the setting watch.memory, 128 MiB by default, the stream with the most is refused. A slow reader gets the newest
        version of each entity. A stream can be resumed on its instance for 60 s and 4,096 departures, and otherwise starts over.
      parameters:
        - {name: Last-Event-ID, in: header, description: The id of the last event that was read., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WatchTargets"}
      responses:
        "200":
          description: >-
            Events with JSON data: open {connection}; reset {}, after which everything is sent anew; entity {key, type, name, scope,
            container, carrier, position, rotation, velocity, holder, version, unreadable, fields}; gone {key, why}; ready {updates};
            and refused {error}, which is the last.
          content:
            text/event-stream:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/watch/holders:
    post:
      operationId: watchHolders
      summary: A watch that tells only of changes of holder, for gateways. Needs the read role, and shares the limits of /api/watch.
      parameters:
        - {name: Last-Event-ID, in: header, description: The id of the last event that was read., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WatchTargets"}
      responses:
        "200":
          description: The events of /api/watch, with holder {key, holder} in place of entity. A holder is {workerId, address} or null.
          content:
            text/event-stream:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/watch/update:
    post:
      operationId: updateWatch
      summary: Changes a connection's targets. Needs the read role. An instance that lacks the connection answers 404.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [connection]
              properties:
                connection: {type: string, description: From the event open.}
                add: {$ref: "#/components/schemas/WatchTargets"}
                remove: {$ref: "#/components/schemas/WatchTargets"}
      responses:
        "200":
          description: The number of updates so far, which the event ready repeats.
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
                  updates: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /api/store/save:
    post:
      operationId: save
      summary: Stores records, each at its epoch or a later one than is stored. Needs the worker role.
      parameters: [{$ref: "#/components/parameters/force"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                records: {type: array, maxItems: 100000, items: {$ref: "#/components/schemas/Record"}}
      responses:
        "200":
          description: Every record is stored or listed as refused. The count is of those submitted.
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
                  saved: {type: integer}
                  refused: {$ref: "#/components/schemas/Refusals"}
        default: {$ref: "#/components/responses/Error"}
  /api/store/delete:
    post:
      operationId: delete
      summary: Deletes records. Each key then starts afresh, at any epoch. Needs the worker role.
      parameters: [{$ref: "#/components/parameters/force"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {keys: {type: array, maxItems: 100000, items: {type: string}}}}
      responses:
        "200":
          description: Every key is gone or listed as refused. The count is of those submitted.
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
                  deleted: {type: integer}
                  refused: {$ref: "#/components/schemas/Refusals"}
        default: {$ref: "#/components/responses/Error"}
  /api/store/clear:
    post:
      operationId: clear
      summary: Fences every worker, then deletes every record. Needs the admin role.
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /api/persistence/clear:
    post:
      operationId: clearPersistence
      summary: The same as /api/store/clear.
      responses:
        "200": {$ref: "#/components/responses/Ok"}
        default: {$ref: "#/components/responses/Error"}
  /api/messages:
    post:
      operationId: sendMessage
      summary: Stores a message, which its recipient handles exactly once. Needs the send role.
      description: A repeat changes nothing. The same idempotency key with another message gets 409.
      parameters:
        - {name: Idempotency-Key, in: header, description: Needed unless the body has one., schema: {type: string, maxLength: 128}}
        - {$ref: "#/components/parameters/waitMs"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, type, body]
              additionalProperties: false
              properties:
                to: {type: string, description: The recipient's key.}
                type: {type: string, description: A message type that a worker has declared.}
                body: {description: It must fit a shape that is declared for the type.}
                dueAt: {type: integer, description: "It is not delivered before this time, in Unix milliseconds."}
                version: {type: integer, description: The version of the type that the body is in.}
                idempotencyKey: {type: string, maxLength: 128}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: waitingMessages
      summary: A page of one entity's waiting messages, timers and dead letters. Needs the read role.
      parameters:
        - {name: to, in: query, required: true, schema: {type: string}}
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Messages"}
        default: {$ref: "#/components/responses/Error"}
  /api/messages/outcome:
    get:
      operationId: messageOutcome
      summary: How the message with an idempotency key stands. Needs the read role.
      parameters:
        - {name: idempotencyKey, in: query, required: true, schema: {type: string}}
        - {$ref: "#/components/parameters/waitMs"}
      responses:
        "200":
          description: The message, or null if none is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  message: {oneOf: [{$ref: "#/components/schemas/Message"}, {type: "null"}]}
        default: {$ref: "#/components/responses/Error"}
  /api/messages/dead:
    get:
      operationId: deadLetters
      summary: A page of the dead letters. Needs the read role.
      parameters:
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Messages"}
        default: {$ref: "#/components/responses/Error"}
  /api/messages/retry:
    post:
      operationId: retryMessage
      summary: Puts a dead letter back into its mailbox. Gives it as it was. Needs the admin role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [to, id], properties: {to: {type: string}, id: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Error"}
  /api/messages/discard:
    post:
      operationId: discardMessage
      summary: Gives a message up. Gives it as it was. Needs the admin role.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [to, id], properties: {to: {type: string}, id: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Message"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    nebulaToken: {type: apiKey, in: header, name: X-Nebula-Token}
  parameters:
    waitMs:
      name: waitMs
      in: query
      description: Wait up to this long for the message to be handled or to fail.
      schema: {type: integer, minimum: 0, maximum: 30000, default: 0}
    stale:
      name: stale
      in: query
      description: Answer from what is committed now, without waiting for the writes that are still in the log.
      schema: {type: boolean, default: false}
    force:
      name: force
      in: query
      description: Make a worker that holds a record release it first. Needs the admin role.
      schema: {type: boolean, default: false}
  responses:
    Message:
      description: The message.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Message"}
    Messages:
      description: A page of messages.
      content:
        application/json:
          schema:
            type: object
            properties:
              messages: {type: array, items: {$ref: "#/components/schemas/Message"}}
              after: {type: string, description: "Where to go on, or empty at the end."}
    Ok:
      description: Done.
      content:
        application/json:
          schema: {type: object, properties: {ok: {type: boolean}}}
    Rows:
      description: A page of a query's answer.
      content:
        application/json:
          schema:
            type: object
            properties:
              rows:
                type: array
                items:
                  type: object
                  properties:
                    key: {type: string}
                    type: {type: string}
                    name: {type: string}
                    scope: {type: string}
                    container: {type: string}
                    carrier: {type: string}
                    held: {type: boolean}
                    version: {type: integer, format: int64}
                    savedAt: {type: integer, format: int64}
                    fields: {type: object}
              after: {type: string, description: "Where to go on, or empty at the end."}
              unreadable: {type: integer, description: The records that were left out because their state cannot be read.}
              notUpgraded: {type: integer, description: "At least so many records of the type were saved under an older version of it, and judged as saved."}
              examined: {type: integer, description: The records that were read.}
    Records:
      description: The records.
      content:
        application/json:
          schema:
            type: object
            properties:
              records: {type: array, items: {$ref: "#/components/schemas/Record"}}
              after: {type: string, description: "On a page: where to go on, or empty at the end."}
    Error:
      description: >-
        400 for a bad request, 401 for a wrong token, 403 for a lesser role, 413 for a large body, 503 to retry.
        A write to /api/store with X-Nebula-Token gets 400 in place of 403 or 409.
      content:
        application/json:
          schema: {type: object, properties: {ok: {const: false}, error: {type: string}}}
  schemas:
    Message:
      type: object
      properties:
        to: {type: string}
        id: {type: string}
        idempotencyKey: {type: string, description: Only a backend's message has one.}
        type: {type: string}
        from: {type: string, description: "The key of the entity that sent it, or empty."}
        state: {enum: [waiting, scheduled, returning, dead, handled, discarded]}
        sentAt: {type: integer}
        dueAt: {type: integer, description: Only while it is scheduled.}
        body: {}
        answer: {description: "What the handler returned, or null."}
        failure: {$ref: "#/components/schemas/Failure"}
        returned: {$ref: "#/components/schemas/Failure", description: Set on a message that has come back to its sender.}
    WatchTargets:
      type: object
      description: At most 65,536 in all, in a body of at most 8 MiB.
      additionalProperties: false
      properties:
        containers: {type: array, items: {type: string}}
        carriers: {type: array, description: For their direct riders., items: {type: string}}
        keys: {type: array, items: {type: string}}
    Failure:
      type: [object, "null"]
      properties:
        cause: {enum: [failed, refused, no_recipient, no_handler, mailbox_full, crashed, cancelled]}
        detail: {type: string}
    Refusals:
      description: Present only if something was refused.
      type: array
      items:
        type: object
        properties:
          key: {type: string}
          cause: {enum: [INVALID, STALE_EPOCH, HELD, VERSION_CONFLICT]}
          detail: {type: string}
    Vector:
      type: array
      minItems: 3
      maxItems: 3
      items: {type: [number, "null"]}
    Record:
      description: What is missing or null reads as empty, 0 or false, and a rotation as identity. Texts have at most 512 bytes. With a bearer token, an unknown field or a null inside a vector is refused.
      type: object
      required: [key]
      properties:
        key: {type: string, minLength: 1}
        prefabId: {type: integer, minimum: 0, maximum: 65535}
        prefabName: {type: string}
        sceneId: {type: integer, minimum: 0, maximum: 4294967295}
        name: {type: string}
        scopeKey: {type: string}
        containerId: {type: string}
        partId: {type: string}
        carrierKey: {type: string}
        position: {$ref: "#/components/schemas/Vector"}
        rotation: {type: array, minItems: 4, maxItems: 4, items: {type: [number, "null"]}}
        velocity: {$ref: "#/components/schemas/Vector"}
        epoch: {type: integer, minimum: 0, maximum: 4294967295}
        serverDriven: {type: boolean}
        owned: {type: boolean}
        state: {type: string, contentEncoding: base64}
        version: {type: integer, description: "Set by the store. In a save, the version that was read: a later write by a worker is a conflict."}
        savedAt: {type: integer, readOnly: true, description: Unix milliseconds.}
        savedBy: {type: string}
        stowed: {type: boolean, description: It returns only when asked for by key.}
        wreck: {type: boolean, description: A destroyed carrier whose cargo is still to be set down.}
        holder: {type: string, readOnly: true, description: "The incarnation that holds it, if one does."}
        expectedVersion: {type: integer, writeOnly: true, description: Store it only over this version; 0 for no record.}
